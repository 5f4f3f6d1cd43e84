package jbind.topology.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jbind.topology.read.Xml.core;
import static jbind.topology.read.Xml.each;
import static jbind.topology.read.Xml.info;
import static jbind.topology.read.Xml.numa;
import static jbind.topology.read.Xml.object;
import static jbind.topology.read.Xml.part;
import static jbind.topology.read.Xml.pci;
import static jbind.topology.read.Xml.pus;
import static jbind.topology.read.Xml.read;
import static jbind.topology.read.Xml.set;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoresAndMemoryTest {
  private static String memories(Node node) {
    return each(node.memories(), m -> m.index() + ":" + m.kind() + ":" + m.cpus());
  }

  @Test
  void coresKeepLogicalOrderAndLeaveOutOfflineCpus() {
    Node node =
        read(
            part(
                "Machine",
                "0-1,4,70",
                part(
                    "Package",
                    "0,4,70",
                    numa(0, "0,4,70", ""),
                    part("L3Cache", "0,4", core("0,4")),
                    part("L3Cache", "70", core("70"), core(""))),
                part("Package", "1", numa(8, "1", ""), core("1"))));
    assertEquals(
        List.of(
            new Core(set("0,4"), 0, 0, 0, false),
            new Core(set("70"), 0, 0, 1, false),
            new Core(set("1"), 1, 1, 2, false)),
        node.cores());
    assertEquals("0:MAIN:0,4,70 8:MAIN:1", memories(node));
  }

  @Test
  void withoutCoresOrNumaNodesEachCpuIsACoreOfOneDomain() {
    Node node = read(part("Machine", "0-2", pus("0-2")));
    assertEquals("0 1 2", each(node.cores(), Core::cpus));
    assertEquals("0:MAIN:0-2", memories(node));
  }

  @Test
  void memoryWithoutCpusOfItsOwnAddsNoDomain() {
    Node node =
        read(
            part(
                "Machine",
                "0-1",
                numa(4, "0-1", ""),
                numa(5, "", ""),
                part(
                    "Package",
                    "0",
                    numa(2, "0", "HBM"),
                    part("MemCache", "0", numa(0, "0", "DRAM")),
                    core("0")),
                part(
                    "Package",
                    "1",
                    numa(1, "1", ""),
                    numa(3, "1", "CXL-DRAM"),
                    numa(6, "1", "GPUMemory"),
                    core("1"))));
    assertEquals("0 1", each(node.cores(), Core::domain));
    assertEquals(
        "0:MAIN:0 1:MAIN:1 2:HBM:0 3:OTHER:1 4:OTHER:0-1 5:OTHER: 6:OTHER:1", memories(node));
  }

  @Test
  void aDomainWithoutMemoryUsesOneOnItsOwnSocket() {
    Node node =
        read(
            part(
                "Machine",
                "0-2",
                part("Package", "0", numa(0, "0", ""), core("0")),
                part(
                    "Package",
                    "1-2",
                    numa(1, "1", "").replace("4096", "0"),
                    numa(2, "2", ""),
                    core("1"),
                    core("2"))));
    assertEquals("0 1 2", each(node.cores(), Core::domain));
    assertEquals("0:MAIN:0 2:MAIN:1-2", memories(node));
  }

  @ParameterizedTest
  @CsvSource({
    "Intel(R) Xeon(R) CPU Max 9470, 0, 0:MAIN:0 1:HBM:0",
    "Intel(R) Xeon(R) CPU Max 9470, 50, 0:MAIN:0 1:OTHER:0",
    "Other, 400, 0:MAIN:0 1:HBM:0",
    "Other, 0, 0:MAIN:0 1:OTHER:0",
    "AMD Instinct MI300A Accelerator, 0, 0:MAIN_HBM:0 1:OTHER:0"
  })
  void unnamedHbmIsKnownByBandwidthOrProcessor(String model, int bandwidth, String expected) {
    String value = "<memattr_value target_obj_gp_index='%d' value='%d'/>";
    Node node =
        read(
            part(
                "Package",
                "0",
                info("CPUModel", model),
                numa(0, "0", ""),
                numa(1, "0", ""),
                core("0")),
            "<memattr name='Bandwidth'>"
                + value.formatted(0, 100)
                + value.formatted(1, bandwidth)
                + "</memattr>");
    assertEquals(expected, memories(node));
  }

  @Test
  void readsVersion1() {
    String offline = object("PU", "os_index='2' cpuset='0x4' online_cpuset='0x0'");
    String l3 = object("Cache", "depth='3' cpuset='0x1'", core("0"));
    String machine =
        part(
            "Machine",
            "0-2",
            part(
                "Socket",
                "0-2",
                part(
                    "Group",
                    "0",
                    numa(0, "0", "", l3, pci("04", "0302 [10de:1db1]")),
                    numa(2, "", "", info("Type", "MCDRAM"))),
                numa(1, "1-2", "", core("1"), offline)));
    Node node = Topologies.xml(("<topology>" + machine + "</topology>").getBytes(UTF_8), "v1");
    assertEquals(
        List.of(new Core(set("0"), 0, 0, 0, false), new Core(set("1"), 0, 1, 1, false)),
        node.cores());
    assertEquals("0:MAIN:0 1:MAIN:1 2:HBM:0", memories(node));
    assertEquals(set("0"), node.gpus().get(0).attachment().cpus());
  }

  @ParameterizedTest
  @CsvSource({
    "CoreType, IntelCore, IntelAtom, false true",
    "CoreType, IntelAtom, IntelLowPower, false false",
    "CoreType, AMDEfficiency, AMDPerformance, true false",
    "LinuxCapacity, 718, 1024, true false",
    "LinuxCapacity, 997, 1024, false false",
    "FrequencyMaxMHz, 5200, 3900, false true",
    "FrequencyMaxMHz, 4800, 4600, false false"
  })
  void onlyClearlySlowerCoresAreEfficient(
      String measure, String first, String second, String expected) {
    String kind = "<cpukind cpuset='0x%d'>%s</cpukind>";
    Node node =
        read(
            part("Machine", "0-1", pus("0-1")),
            kind.formatted(1, info(measure, first)),
            kind.formatted(2, info(measure, second)));
    assertEquals(expected, each(node.cores(), Core::efficient));
  }

  @Test
  void generatedNodesReadBackAsBuilt() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      List<Integer> free = new ArrayList<>(IntStream.range(0, 300).boxed().toList());
      Collections.shuffle(free, random);
      List<Core> cores = new ArrayList<>();
      StringBuilder groups = new StringBuilder();
      int cache = 0;
      for (int domain = 0, domains = 1 + random.nextInt(6); domain < domains; domain++) {
        StringBuilder caches = new StringBuilder();
        int first = cores.size();
        for (int last = cache + random.nextInt(3); cache <= last; cache++) {
          StringBuilder inside = new StringBuilder();
          for (int i = random.nextInt(4); i >= 0; i--) {
            List<Integer> threads = free.subList(0, 1 + random.nextInt(4));
            cores.add(new Core(IdSet.of(threads), 0, domain, cache, false));
            inside.append(core(IdSet.of(threads).toString()));
            threads.clear();
          }
          caches.append(object("L3Cache", "", inside.toString()));
        }
        String cpus = IdSet.union(cores.stream().skip(first).map(Core::cpus).toList()).toString();
        groups.append(part("Group", cpus, numa(domain, cpus, ""), caches.toString()));
      }
      assertEquals(cores, read(object("Machine", "", groups.toString())).cores());
    }
  }
}
