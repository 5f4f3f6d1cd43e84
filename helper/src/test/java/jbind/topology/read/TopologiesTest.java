package jbind.topology.read;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jbind.topology.read.Xml.each;
import static jbind.topology.read.Xml.info;
import static jbind.topology.read.Xml.numa;
import static jbind.topology.read.Xml.object;
import static jbind.topology.read.Xml.os;
import static jbind.topology.read.Xml.pci;
import static jbind.topology.read.Xml.pus;
import static jbind.topology.read.Xml.read;
import static jbind.topology.read.Xml.topology;
import static jbind.topology.read.Xml.twoSockets;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Memory;
import jbind.topology.Node;
import jbind.topology.Snapshot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologiesTest {
  private static final String GOOD =
      topology(
          twoSockets(
              pci("04", "0302 [10de:1db1]", os("nvml0")),
              pci("90", "0207 [15b3:101b]", os("mlx5_0", info("Port1State", "4")))));

  @TempDir Path directory;
  private final PrintStream stderr = System.err;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @BeforeEach
  void captureStderr() {
    System.setErr(new PrintStream(printed, true, UTF_8));
  }

  @AfterEach
  void nothingWasPrinted() {
    System.setErr(stderr);
    assertEquals("", printed.toString(UTF_8));
  }

  private static Node parse(String xml) {
    return Topologies.xml(xml.getBytes(UTF_8), "test.xml");
  }

  private static void refused(String cause, Executable read) {
    String message = assertThrows(BadInputException.class, read).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void filesReadTheSameHoweverTheyWereSaved() throws IOException {
    Path file = directory.resolve("my node:1");
    for (byte[] saved :
        List.of(
            ("\ufeff" + GOOD.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\n " + GOOD + "\n\n").getBytes(UTF_16),
            GOOD.replace("2.0", "3.0").getBytes(UTF_8))) {
      assertEquals(parse(GOOD), Topologies.named(Files.write(file, saved).toString()));
    }
  }

  @Test
  void readsAPipe() throws Exception {
    Path pipe = directory.resolve("pipe");
    assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
    Process writer =
        new ProcessBuilder("sh", "-c", "printf %s \"$1\" >\"$0\"", pipe.toString(), GOOD).start();
    assertEquals(parse(GOOD), Topologies.file(pipe));
    assertEquals(0, writer.waitFor());
  }

  @Test
  void entitiesAndDtdsAreNeverLoaded() throws IOException {
    Path cpus = Files.writeString(directory.resolve("cpus"), pus("0"));
    Path dtd =
        Files.writeString(directory.resolve("dtd"), "<!ENTITY cpus SYSTEM '" + cpus.toUri() + "'>");
    for (String type : List.of("SYSTEM '" + dtd.toUri() + "'", "[" + Files.readString(dtd) + "]")) {
      refused(
          "malformed at line 2",
          () -> parse("<!DOCTYPE topology " + type + ">\n<topology>&cpus;</topology>"));
    }
  }

  @Test
  void eachBadFileNamesItsFault() {
    refused("is empty", () -> parse("\n"));
    refused("no <topology>", () -> parse("<html/>"));
    refused("lists no CPU", () -> parse("<topology/>"));
    refused("version is '4.0'", () -> parse(GOOD.replace("2.0", "4.0")));
    refused("is not a mask", () -> parse(GOOD.replace("0x00000003", "0xzz")));
    refused("CPU 0 twice", () -> read(pus("0") + pus("0")));
    refused("NUMA node 0 twice", () -> read(pus("0") + numa(0, "0", "") + numa(0, "0", "")));
    refused("GPU 0 twice", () -> read(twoSockets(os("nvml0"), os("nvml0"))));
    refused("Is a directory", () -> Topologies.file(directory));
  }

  @Test
  void inputPastALimitIsRefused() {
    refused("larger than 32 MiB", () -> Topologies.file(Path.of("/dev/zero")));
    refused("nested more than", () -> parse("<topology>" + "<object>".repeat(100_000)));
    refused("objects", () -> parse("<topology>" + "<object/>".repeat(300_000)));
    refused("0 to 16383", () -> read(object("PU", "os_index='16384'")));
    refused(
        "above 16383",
        () -> read(pus("0") + numa(0, "0", "").replace("0x00000001", "0x1" + ",".repeat(512))));
    refused("256 GPUs", () -> read(twoSockets(pci("04", "0302 [10de:1db1]").repeat(257), "")));
    refused("above 16383", () -> parse(GOOD.replace("0x00000003", "0".repeat(20_000))));
    refused("256 NICs", () -> read(twoSockets(os("hsn0").repeat(257), "")));
  }

  @Test
  void everyTruncationIsRefused() {
    for (int length = 0; length < GOOD.strip().length(); length += 3) {
      String start = GOOD.substring(0, length);
      refused(start.contains("<topology") ? "cut short" : "test.xml", () -> parse(start));
    }
  }

  @Test
  void damagedXmlIsRefusedOrGivesAWholeNode() {
    Random random = new Random(2);
    int read = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] xml = GOOD.getBytes(UTF_8);
      for (int i = random.nextInt(3); i >= 0; i--) {
        xml[random.nextInt(xml.length)] =
            random.nextBoolean() ? (byte) random.nextInt() : xml[random.nextInt(xml.length)];
      }
      Node node;
      try {
        node = Topologies.xml(xml, "test.xml");
      } catch (BadInputException refusal) {
        continue;
      }
      assertWhole(node);
      read++;
    }
    assertTrue(read > 100 && read < 1900, "read " + read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Package:2 NUMA:1 Core:2 PU:1                                | 0:0 1:0 2:1 3:1
      '  pack : 2\t[numa(memory=1GB)] core:1 pu:2 '               | 0-1:0 2-3:1
      socket:1 l3:2(size=32MB) core:1 pu:2(indexes=0,2,1,3)       | 0,2:0 1,3:0
      core:2 pu:2(indexes=2*2:1*2)                                | 0,2:0 1,3:0
      2 1 1                                                       | 0:0 1:1
      """)
  void expandsSyntheticDescriptions(String description, String expected) {
    assertEquals(
        expected, each(Topologies.named(description).cores(), c -> c.cpus() + ":" + c.domain()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      node.xml                     | node.xml does not exist
      runs/12:30                   | runs/12:30 does not exist
      mi250                        | the examples are mi250x,
      ''                           | the examples are
      pakage:2 pu:2                | nearest: package
      core:0 pu:2                  | each count
      core:2 pu                    | is not TYPE:COUNT
      core:4                       | end with pu
      core:16000 pu:16000          | more than 16384 CPUs
      pu:99999999999999999999      | each count
      core:2000 [numa] pu:1        | more than 1024 NUMA nodes
      pu:2(indexes=0,4000000000)   | each of indexes
      """)
  void eachBadNameNamesItsFault(String spec, String cause) {
    refused(cause, () -> Topologies.named(spec));
  }

  @Test
  void aDescriptionIsRefusedOrMeansWhatItDoesToHwloc() throws IOException {
    Random random = new Random(3);
    String[] orders =
        "0,0 1,0 3,1,2,0 2*2 1*2:2*2 1*2:1*2 4*2:1*2 3*1 core core:pack pack:l3".split(" ", -1);
    int read = 0;
    for (int round = 0; round < Integer.getInteger("rounds", 200); round++) {
      StringBuilder text = new StringBuilder();
      boolean attached = random.nextInt(3) == 0;
      boolean named = random.nextInt(4) > 0;
      for (String type :
          List.of("group:", "pack:", "die:", "numa:", "l3:", "l2:", "l1d:", "core:", "pu:")) {
        if (type.equals("pu:") || (random.nextBoolean() && !(attached && type.equals("numa:")))) {
          text.append(named ? type : "").append(1 + random.nextInt(2));
          if (type.matches("pu:|numa:") && named && random.nextInt(3) == 0) {
            text.append("(indexes=" + orders[random.nextInt(orders.length)] + ")");
          }
          text.append(attached && type.matches("pack:|l3:") ? " [numa] " : " ");
        }
      }
      Node node;
      try {
        node = Topologies.named(text.toString());
      } catch (BadInputException refusal) {
        continue;
      }
      assertWhole(node);
      read++;
      Process lstopo =
          new ProcessBuilder("lstopo-no-graphics", "-i", text.toString(), "--of", "xml", "-")
              .start();
      Node theirs = Topologies.xml(lstopo.getInputStream().readAllBytes(), text.toString());
      assertEquals(theirs.memories(), node.memories(), text.toString());
      assertEquals(theirs.cores(), node.cores(), text.toString());
    }
    assertTrue(read > 50, "read " + read);
  }

  @Test
  void examplesAreWholeInAnyLetterCase() {
    for (String name : Topologies.examples()) {
      assertWhole(Topologies.named(" " + name.toUpperCase(Locale.ROOT)));
    }
    assertEquals(
        "48 56 16 24 0 8 32 40",
        each(Topologies.named("mi250x").gpus(), g -> g.attachment().cpus().get(0)));
  }

  @Test
  void realMachinesAreWhole() throws IOException {
    Path folder = Path.of(System.getProperty("jbind.checkout"), "../shared/topologies");
    assumeTrue(
        Files.isDirectory(folder), "no folder of real machines' topologies beside the checkout");
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(file -> file.toString().endsWith(".xml"))
          .forEach(file -> assertWhole(Topologies.file(file)));
    }
    assertEquals(
        "48 56 16 24 0 8 32 40",
        each(
            Topologies.file(folder.resolve("mpibind/eas-tioga.xml")).gpus(),
            g -> g.attachment().cpus().get(0)));
  }

  @Test
  void aDamagedSnapshotIsRefused() {
    String text = Snapshot.write(parse(GOOD));
    Random random = new Random(4);
    for (int i = 0; i < text.length(); i++) {
      String start = text.substring(0, i);
      String changed =
          start + (char) (text.charAt(i) ^ (1 + random.nextInt(127))) + text.substring(i + 1);
      refused("damaged", () -> Snapshot.read(start));
      refused("damaged", () -> Snapshot.read(changed));
    }
  }

  /** What the planner relies on, and that a snapshot loses none of it. */
  private static void assertWhole(Node node) {
    IdSet cpus = node.cpus();
    assertEquals(cpus.size(), node.cores().stream().mapToInt(c -> c.cpus().size()).sum());
    List<IdSet> mains =
        node.memories().stream()
            .filter(m -> m.kind().name().startsWith("MAIN"))
            .map(Memory::cpus)
            .toList();
    assertEquals(cpus, IdSet.union(mains));
    assertEquals(cpus.size(), mains.stream().mapToInt(IdSet::size).sum());
    List<Integer> domains = node.cores().stream().map(Core::domain).distinct().toList();
    assertEquals(IntStream.range(0, domains.size()).boxed().toList(), domains);
    node.gpus().forEach(gpu -> assertTrue(cpus.containsAll(gpu.attachment().cpus())));
    assertFalse(Snapshot.write(node).contains("\0"));
    assertEquals(node, Snapshot.read(Snapshot.write(node)));
  }
}
