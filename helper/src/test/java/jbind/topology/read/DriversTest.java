package jbind.topology.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jbind.topology.read.Xml.each;
import static jbind.topology.read.Xml.os;
import static jbind.topology.read.Xml.pci;
import static jbind.topology.read.Xml.set;
import static jbind.topology.read.Xml.topology;
import static jbind.topology.read.Xml.twoSockets;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Nic;
import jbind.topology.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stand-ins for the drivers' files, as no test machine has these devices. */
class DriversTest {
  @TempDir Path root;

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }

  private Node node(String first, String second) {
    return new Drivers(root, new Inventory(topology(twoSockets(first, second)).getBytes(UTF_8)))
        .node();
  }

  private static String gpus(Node node) {
    return each(
        node.gpus(),
        g ->
            g.index()
                + (g.identified() ? "@" : "?")
                + g.attachment().cpus()
                + g.deviceFile()
                + g.uuid());
  }

  private void nvidia(String bus, String uuid, int minor, String excluded) throws IOException {
    write(
        "proc/driver/nvidia/gpus/0000:" + bus + ":00.0/information",
        "Model: \t\t H100\nGPU UUID: \t %s\nDevice Minor: \t %d\nGPU Excluded:\t %s\n"
            .formatted(uuid, minor, excluded));
  }

  private void kfd(int node, int location, String id) throws IOException {
    write(
        "sys/class/kfd/kfd/topology/nodes/" + node + "/properties",
        "simd_count %d\nlocation_id %d\ndomain 0\ndrm_render_minor %d\nunique_id %s\n"
            .formatted(location == 0 ? 0 : 152, location, 127 + node, id));
  }

  @Test
  void nvidiaIndicesFollowTheBusAndNotTheMinors() throws IOException {
    String type = "0302 [10de:2330]";
    nvidia("18", "GPU-aa", 1, "No");
    nvidia("28", "GPU-bb", 2, "Yes");
    nvidia("9a", "GPU-????", 0, "No");
    Node node = node(pci("08", type) + pci("18", type) + pci("28", type), pci("9a", type));
    assertEquals("0@0-1/dev/nvidia1GPU-aa 1@2-3/dev/nvidia0", gpus(node));
  }

  @Test
  void aGpuThatHwlocMissedStillTakesItsIndex() throws IOException {
    nvidia("18", "", 0, "No");
    nvidia("9a", "", 1, "No");
    assertEquals(
        "0@0-3/dev/nvidia0 1@2-3/dev/nvidia1", gpus(node("", pci("9a", "0302 [10de:2330]"))));
  }

  @Test
  void amdIndicesFollowKfd() throws IOException {
    kfd(0, 0, "0");
    kfd(2, 0x8300, "18446744073709551615");
    kfd(10, 0x0300, "255");
    Node node = node(pci("03", "0380 [1002:7408]"), pci("83", "0380 [1002:7408]"));
    assertEquals(
        "0@2-3/dev/dri/renderD129GPU-ffffffffffffffff 1@0-1/dev/dri/renderD137GPU-00000000000000ff",
        gpus(node));
  }

  @Test
  void partitionsThatACgroupHidesAreNotIdentified() throws IOException {
    kfd(0, 0, "0");
    write("sys/class/kfd/kfd/topology/nodes/1/name", "");
    write("sys/class/kfd/kfd/topology/nodes/2/name", "");
    kfd(3, 0x0300, "0");
    kfd(4, 0x0301, "0");
    Node node = node(pci("03", "1200 [1002:74a0]"), pci("83", "1200 [1002:74a0]"));
    assertEquals("0?2-3 1?2-3 2@0-1/dev/dri/renderD130 3@0-1/dev/dri/renderD131", gpus(node));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tile", "drm/card1/gt/gt"})
  void intelTilesComeFromEitherDriver(String tile) throws IOException {
    for (String entry : List.of(tile + 0, tile + 1, "drm/renderD129")) {
      write("sys/bus/pci/devices/0000:18:00.0/" + entry + "/uevent", "");
    }
    Node node = node("", pci("18", "0380 [8086:0bd6]"));
    assertEquals("0@2-3/dev/dri/renderD129 1@2-3/dev/dri/renderD129", gpus(node));
    assertEquals("0.0 0.1", each(node.gpus(), g -> g.card() + "." + g.tile()));
  }

  @Test
  void withoutADriverGpusAreFoundButNotIdentified() {
    assertEquals("0?2-3", gpus(node("", pci("18", "0302 [10de:2330]"))));
  }

  @Test
  void slingshotsDriverNamesTheDevice() throws IOException {
    write("sys/bus/pci/devices/0000:c5:00.0/cxi/cxi3/uevent", "");
    assertEquals(
        "cxi3", each(node(pci("c5", "0200 [17db:0501]", os("hsn0")), "").nics(), Nic::device));
  }

  @Test
  void theKernelNamesIntelsEfficiencyCores() throws IOException {
    write("sys/devices/cpu_core/cpus", "0\n");
    write("sys/devices/cpu_atom/cpus", "1-3\n");
    assertEquals("false true true true", each(node("", "").cores(), Core::efficient));
  }

  @Test
  void thisNodeIsWholeWhateverTheMaskAndTheUsersVariables() throws Exception {
    IdSet online = set(Files.readString(Path.of("/sys/devices/system/cpu/online")));
    String allowed =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("Cpus_allowed_list"))
            .findFirst()
            .orElseThrow()
            .split("\\s+", -1)[1];
    ProcessBuilder child =
        new ProcessBuilder(
            "taskset",
            "-c",
            "" + set(allowed).get(0),
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            PrintCpus.class.getName());
    child
        .environment()
        .putAll(Map.of("HWLOC_SYNTHETIC", "pu:999", "HWLOC_COMPONENTS_VERBOSE", "1"));
    child.environment().remove("JAVA_TOOL_OPTIONS");
    byte[] output = child.redirectErrorStream(true).start().getInputStream().readAllBytes();
    assertEquals(online + "\n", new String(output, UTF_8));
  }

  static final class PrintCpus {
    public static void main(String[] args) {
      System.out.println(Topologies.thisNode().cpus());
    }
  }
}
