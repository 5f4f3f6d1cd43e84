package jbind.topology.read;

import static jbind.topology.read.Xml.each;
import static jbind.topology.read.Xml.info;
import static jbind.topology.read.Xml.object;
import static jbind.topology.read.Xml.os;
import static jbind.topology.read.Xml.pci;
import static jbind.topology.read.Xml.read;
import static jbind.topology.read.Xml.set;
import static jbind.topology.read.Xml.twoSockets;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jbind.topology.Attachment;
import jbind.topology.Gpu;
import jbind.topology.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DevicesTest {
  private static final String NVIDIA = "0302 [10de:1db1]";
  private static final String AMD = "0380 [1002:7408]";
  private static final String INTEL = "0380 [8086:0bd6]";
  private static final String INFINIBAND = "0207 [15b3:101b]";

  private static String gpus(Node node) {
    return each(node.gpus(), g -> g.vendor() + "" + g.index() + "@" + g.attachment().cpus());
  }

  private static String nics(String first, String second) {
    return each(
        read(twoSockets(first, second)).nics(), n -> n.name() + "/" + n.device() + ":" + n.port());
  }

  private static String verbs(String name, String first, String second) {
    return os(name, info("Port1State", first), info("Port2State", second));
  }

  @Test
  void oneGpuUnderThreeBackEndsIsOne() {
    String gpu =
        pci(
            "04",
            NVIDIA,
            os("opencl0d0"),
            os("cuda0"),
            os("nvml0", info("NVIDIAUUID", "GPU-12ab")));
    String bridges =
        object(
            "Bridge",
            "",
            object(
                "Bridge",
                "pci_busid='0000:00:02.0'",
                object("Bridge", "pci_busid='0000:02:00.0'", gpu)));
    Attachment place = new Attachment(set("2-3"), "0000:04:00.0", "0000:00:02.0 0000:02:00.0");
    assertEquals(
        List.of(new Gpu(0, Gpu.Vendor.NVIDIA, 0, Gpu.NO_TILE, "GPU-12ab", "", true, place)),
        read(twoSockets("", bridges)).gpus());
  }

  @Test
  void amdOrderNeedNotBePciOrder() {
    Node node =
        read(
            twoSockets(
                pci("03", AMD, os("rsmi1", info("AMDUUID", "f62596172e6212b"))),
                pci("83", AMD, os("rsmi0"))));
    assertEquals("AMD0@2-3 AMD1@0-1", gpus(node));
    assertEquals(" GPU-0f62596172e6212b", each(node.gpus(), Gpu::uuid));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "abc123"})
  void partitionsAreGpusWhoseUuidSelectsNone(String uuid) {
    String partitions =
        IntStream.range(0, 6)
            .mapToObj(i -> os("rsmi" + i, info("AMDUUID", uuid)))
            .collect(Collectors.joining());
    Node node = read(twoSockets(pci("02", "1200 [1002:74a0]", partitions), ""));
    assertEquals("0 1 2 3 4 5", each(node.gpus(), g -> g.index() + g.uuid()));
  }

  @Test
  void withoutVendorLibrariesGpusAreFoundByPciClass() {
    String others =
        pci("01", "0300 [1a03:2000]")
            + pci("02", "0300 [1002:515e]")
            + pci("03", "0680 [10de:1ac2]")
            + pci("0000:00:02.0", "0300 [8086:a7a0]");
    assertEquals("", gpus(read(twoSockets(others, ""))));
    assertEquals(
        "AMD0@2-3 AMD1@0-1",
        gpus(read(twoSockets(others + pci("90", AMD, os("opencl0d0")), pci("10", AMD)))));
    assertEquals(
        "NVIDIA0@2-3", gpus(read(twoSockets(pci("05", "0300 [1002:164e]"), pci("10", NVIDIA)))));
    assertEquals("INTEL0@0-1", gpus(read(twoSockets(others + pci("18", INTEL), ""))));
  }

  @Test
  void withoutPciObjectsOneRuntimeIsBelieved() {
    String opencl =
        os(
            "opencl0d0",
            info("OpenCLDeviceType", "GPU"),
            info("GPUVendor", "Advanced Micro Devices, Inc."));
    assertEquals("AMD0@2-3", gpus(read(twoSockets("", opencl))));
    assertEquals("NVIDIA0@0-1", gpus(read(twoSockets(os("cuda0") + os("opencl0d0"), ""))));
  }

  @Test
  void tilesAreTheSameInBothHierarchies() {
    Node composite =
        read(
            twoSockets(
                pci("18", INTEL, os("ze0", os("ze0.0"), os("ze0.1"))),
                pci("98", INTEL, os("ze1", os("ze1.0"), os("ze1.1")))));
    Node flat =
        read(
            twoSockets(
                pci("18", INTEL, os("ze0"), os("ze1")), pci("98", INTEL, os("ze2"), os("ze3"))));
    assertEquals(
        "0=0.0 1=0.1 2=1.0 3=1.1",
        each(composite.gpus(), g -> g.index() + "=" + g.card() + "." + g.tile()));
    assertEquals(composite, flat);
    assertEquals(
        "", gpus(read(twoSockets(pci("0000:00:02.0", "0300 [8086:a7a0]", os("ze0")), ""))));
  }

  @Test
  void ethernetGivesWayToAFabricThatIsAsFast() {
    String ethernet = pci("16", "0200 [15b3:1015]", verbs("mlx5_0", "4", "1"));
    String down = pci("20", INFINIBAND, os("hsi0"), verbs("mlx5_1", "1", "1"));
    assertEquals(
        "mlx5_2/mlx5_2:2", nics(ethernet + down, pci("90", INFINIBAND, verbs("mlx5_2", "1", "4"))));
    assertEquals("mlx5_0/mlx5_0:1", nics(ethernet + down, ""));
  }

  @Test
  void slingshotIsNotConfusedWithIpOverInfiniband() {
    String cassini = "0200 [17db:0501]";
    String ipoib = pci("20", INFINIBAND, os("hsi0", info("Address", "80:00:".repeat(9) + "a5:fa")));
    assertEquals(
        "hsi2/cxi2:1 hsn0/cxi1:1",
        nics(ipoib + pci("30", cassini, os("hsi2")), pci("90", cassini, os("hsn0"), os("cxi1"))));
    assertEquals(
        "cxi0/cxi0:1", nics(pci("30", cassini), pci("90", "0200 [8086:1521]", os("eth0"))));
  }

  @Test
  void namesThatWouldNotStayOneWordAreLeftOut() {
    assertEquals("", nics(pci("20", INFINIBAND, verbs("a&#10;b=c", "4", "4")), ""));
    assertEquals(
        "", read(twoSockets(os("nvml0", info("NVIDIAUUID", "GPU-1,2")), "")).gpus().get(0).uuid());
  }
}
