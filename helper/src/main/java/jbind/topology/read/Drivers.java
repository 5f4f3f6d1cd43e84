package jbind.topology.read;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.topology.Gpu;
import jbind.topology.Gpu.Vendor;
import jbind.topology.GpuLink;
import jbind.topology.Node;

/**
 * What a live node's drivers say in procfs and sysfs. The vendors' libraries would be slow to load,
 * and number only the GPUs that a job's cgroup lets them open.
 */
final class Drivers {
  static final String NVIDIA = "proc/driver/nvidia/gpus/";
  private static final String KFD = "sys/class/kfd/kfd/topology/nodes/";
  private static final String XGMI = "11";

  /** The weight that KFD gives a path for each XGMI hop. */
  private static final int HOP = 15;

  private final SystemFiles files;
  private final Inventory inventory;

  /** KFD's number for each AMD GPU, by its index. */
  private final List<Integer> kfdNodes = new ArrayList<>();

  Drivers(Path root, Inventory inventory) {
    files = new SystemFiles(root.toFile());
    this.inventory = inventory;
  }

  Node node() {
    BitSet slow = CpuKinds.slowCpus(inventory);
    // Both directories exist only on Intel's hybrid processors.
    if (!files.read("sys/devices/cpu_core/cpus").isBlank()) {
      for (int cpu : IdSet.parse("cpu_atom", files.read("sys/devices/cpu_atom/cpus")).toArray()) {
        slow.set(cpu);
      }
    }
    NodeBuilder builder = new NodeBuilder(inventory, files);
    List<Gpu> gpus = builder.gpus(List.of(nvidia(), amd(), intel(), builder.inPciOrder(false)));
    Vendor vendor = gpus.isEmpty() ? null : gpus.get(0).vendor();
    // Two GPUs leave a plan no choice of pairs.
    boolean askNvml =
        vendor == Vendor.NVIDIA
            && gpus.size() > 2
            && gpus.get(0).identified()
            && !builder.hasNvSwitches();
    return builder.build(slow, gpus, vendor == Vendor.AMD ? xgmiLinks() : List.of(), askNvml);
  }

  /** NVML counts the driver's GPUs in PCI order, which need not be that of their device files. */
  private GpuList nvidia() {
    GpuList gpus = new GpuList(Vendor.NVIDIA);
    List<Device> cards = new ArrayList<>();
    for (String address : files.list(NVIDIA)) {
      int at = Collections.binarySearch(inventory.devices, new Device(address));
      cards.add(at < 0 ? new Device(address) : inventory.devices.get(at));
    }
    Collections.sort(cards);
    for (Device card : cards) {
      Map<String, String> facts = files.pairs(NVIDIA + card.address + "/information", ':');
      boolean excluded =
          "Yes".equals(facts.get("GPU Excluded")) || "Yes".equals(facts.get("Blacklisted"));
      if (!excluded) {
        int minor = Names.number(facts.getOrDefault("Device Minor", ""), "");
        String file = minor < 0 ? "" : "/dev/nvidia" + minor;
        gpus.add(gpus.size(), card, facts.getOrDefault("GPU UUID", ""), file, true);
      }
    }
    return gpus;
  }

  /**
   * ROCm counts KFD's GPU nodes, one for each partition, in order. A device cgroup leaves a node's
   * directory listed but its properties unreadable, so such a GPU has an index but no known place.
   */
  private GpuList amd() {
    GpuList gpus = new GpuList(Vendor.AMD);
    List<Device> cards = ListedGpus.cards(inventory.devices, Vendor.AMD);
    List<Map<String, String>> nodes = new ArrayList<>();
    for (int node : cards.isEmpty() ? List.<Integer>of() : files.numbered(KFD, "")) {
      Map<String, String> facts = files.pairs(KFD + node + "/properties", ' ');
      if (!"0".equals(facts.get("simd_count"))) {
        nodes.add(facts);
        kfdNodes.add(node);
      }
    }
    int[] partitions = new int[cards.size()];
    List<Integer> hidden = new ArrayList<>();
    for (int index = 0; index < nodes.size(); index++) {
      Map<String, String> facts = nodes.get(index);
      int card = cardOf(facts, cards);
      if (card < 0) {
        hidden.add(index);
      } else {
        partitions[card]++;
        String uuid = Long.toHexString(unsigned(facts, "unique_id"));
        long minor = unsigned(facts, "drm_render_minor");
        gpus.add(index, cards.get(card), uuid, minor > 0 ? "/dev/dri/renderD" + minor : "", true);
      }
    }
    int card = 0;
    for (int index : hidden) {
      while (partitions[card] * cards.size() >= nodes.size()) {
        card++;
      }
      partitions[card]++;
      gpus.add(index, cards.get(card), "", "", false);
    }
    return gpus;
  }

  /**
   * KFD lists a path to every GPU of a hive, and gives some no bandwidth. Partitions have thousands
   * of paths, which are not worth reading: a rank's partitions are neighbours anyway.
   */
  private List<GpuLink> xgmiLinks() {
    List<GpuLink> links = new ArrayList<>();
    if (kfdNodes.size() > ListedGpus.cards(inventory.devices, Vendor.AMD).size()) {
      return links;
    }
    for (int from = 0; from < kfdNodes.size(); from++) {
      String directory = KFD + kfdNodes.get(from) + "/io_links";
      for (int link : files.numbered(directory, "")) {
        Map<String, String> facts = files.pairs(directory + "/" + link + "/properties", ' ');
        int to = kfdNodes.indexOf(Names.number(facts.getOrDefault("node_to", ""), ""));
        if (XGMI.equals(facts.get("type")) && to >= 0 && to != from) {
          long bandwidth = Math.max(1000, unsigned(facts, "max_bandwidth"));
          long strength = bandwidth * HOP / Math.max(HOP, unsigned(facts, "weight"));
          links.add(new GpuLink(from, to, (int) Math.max(1, Math.min(strength, 1 << 30))));
        }
      }
    }
    return links;
  }

  /** The position in {@code cards}, or -1. */
  private static int cardOf(Map<String, String> facts, List<Device> cards) {
    long location = unsigned(facts, "location_id");
    String slot =
        Device.slot(unsigned(facts, "domain"), (location >> 8) & 0xff, (location >> 3) & 0x1f);
    // KFD puts a partition's number where the PCI function would be.
    for (long function : new long[] {location & 7, 0}) {
      for (int i = 0; i < cards.size() && facts.containsKey("location_id"); i++) {
        if (cards.get(i).address.equals(slot + "." + function)) {
          return i;
        }
      }
    }
    return -1;
  }

  /** The xe driver lists a card's tiles; i915 lists one GT for each tile of a discrete card. */
  private GpuList intel() {
    GpuList gpus = new GpuList(Vendor.INTEL);
    int number = 0;
    for (Device card : ListedGpus.cards(inventory.devices, Vendor.INTEL)) {
      String directory = SystemFiles.PCI + card.address;
      int tiles = files.numbered(directory, "tile").size();
      for (int drm : files.numbered(directory + "/drm", "card")) {
        tiles = Math.max(tiles, files.numbered(directory + "/drm/card" + drm + "/gt", "gt").size());
      }
      List<Integer> minors = files.numbered(directory + "/drm", "renderD");
      if (!minors.isEmpty()) {
        gpus.addCard(number++, tiles, card, "/dev/dri/renderD" + minors.get(0));
      }
    }
    return gpus;
  }

  private static long unsigned(Map<String, String> facts, String key) {
    try {
      return Long.parseUnsignedLong(facts.getOrDefault(key, "0"));
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
