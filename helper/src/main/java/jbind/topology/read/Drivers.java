package jbind.topology.read;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.base.IdSet;
import jbind.topology.Gpu.Vendor;
import jbind.topology.Node;

/**
 * What a live node's drivers say in procfs and sysfs. The vendors' libraries would be slow to load,
 * and number only the GPUs that a job's cgroup lets them open.
 */
final class Drivers {
  private static final String NVIDIA = "proc/driver/nvidia/gpus/";
  private static final String KFD = "sys/class/kfd/kfd/topology/nodes/";
  private static final String PCI = "sys/bus/pci/devices/";

  private final File root;
  private final Inventory inventory;

  Drivers(Path root, Inventory inventory) {
    this.root = root.toFile();
    this.inventory = inventory;
  }

  Node node() {
    BitSet slow = CpuKinds.slowCpus(inventory);
    // Both directories exist only on Intel's hybrid processors.
    if (!read("sys/devices/cpu_core/cpus").isBlank()) {
      for (int cpu : IdSet.parse("cpu_atom", read("sys/devices/cpu_atom/cpus")).toArray()) {
        slow.set(cpu);
      }
    }
    Map<String, String> cxiByAddress = new HashMap<>();
    for (Device device : inventory.devices) {
      for (int number : numbered(PCI + device.address + "/cxi", "cxi")) {
        cxiByAddress.put(device.address, "cxi" + number);
      }
    }
    return new Node(
        CoreNumbers.of(inventory, slow),
        Memories.of(inventory),
        gpus().build(inventory.online),
        Nics.of(inventory, cxiByAddress));
  }

  private GpuList gpus() {
    GpuList gpus = nvidia();
    if (gpus.size() == 0) {
      gpus = amd();
    }
    if (gpus.size() == 0) {
      gpus = intel();
    }
    return gpus.size() > 0 ? gpus : ListedGpus.inPciOrder(inventory.devices, false);
  }

  /** NVML counts the driver's GPUs in PCI order, which need not be that of their device files. */
  private GpuList nvidia() {
    GpuList gpus = new GpuList(Vendor.NVIDIA);
    List<Device> cards = new ArrayList<>();
    for (String address : list(NVIDIA)) {
      int at = Collections.binarySearch(inventory.devices, new Device(address));
      cards.add(at < 0 ? new Device(address) : inventory.devices.get(at));
    }
    Collections.sort(cards);
    for (Device card : cards) {
      Map<String, String> facts = pairs(NVIDIA + card.address + "/information", ':');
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
    for (int node : cards.isEmpty() ? List.<Integer>of() : numbered(KFD, "")) {
      Map<String, String> facts = pairs(KFD + node + "/properties", ' ');
      if (!"0".equals(facts.get("simd_count"))) {
        nodes.add(facts);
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

  /** The position in {@code cards}, or -1. */
  private static int cardOf(Map<String, String> facts, List<Device> cards) {
    long location = unsigned(facts, "location_id");
    String slot =
        hex(unsigned(facts, "domain"), 4)
            + (":" + hex((location >> 8) & 0xff, 2))
            + (":" + hex((location >> 3) & 0x1f, 2));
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
      String directory = PCI + card.address;
      int tiles = numbered(directory, "tile").size();
      for (int drm : numbered(directory + "/drm", "card")) {
        tiles = Math.max(tiles, numbered(directory + "/drm/card" + drm + "/gt", "gt").size());
      }
      List<Integer> minors = numbered(directory + "/drm", "renderD");
      if (!minors.isEmpty()) {
        gpus.addCard(number++, tiles, card, "/dev/dri/renderD" + minors.get(0));
      }
    }
    return gpus;
  }

  private static String hex(long value, int width) {
    String digits = Long.toHexString(value);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static long unsigned(Map<String, String> facts, String key) {
    try {
      return Long.parseUnsignedLong(facts.getOrDefault(key, "0"));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** The numbers of a directory's entries that are {@code prefix} and a number, ascending. */
  private List<Integer> numbered(String directory, String prefix) {

    List<Integer> numbers = new ArrayList<>();
    for (String name : list(directory)) {
      if (Names.number(name, prefix) >= 0) {
        numbers.add(Names.number(name, prefix));
      }
    }
    numbers.sort(null);
    return numbers;
  }

  private List<String> list(String directory) {
    String[] names = new File(root, directory).list();
    return names == null ? List.of() : List.of(names);
  }

  private Map<String, String> pairs(String file, char separator) {
    Map<String, String> pairs = new TreeMap<>();
    for (String line : read(file).split("\n", -1)) {
      int at = line.indexOf(separator);
      if (at > 0) {
        pairs.put(line.substring(0, at), line.substring(at + 1).strip());
      }
    }
    return pairs;
  }

  /** Empty if it is absent or hidden. */
  private String read(String file) {
    try (InputStream in = Files.newInputStream(new File(root, file).toPath())) {
      return new String(in.readNBytes(1 << 16), StandardCharsets.US_ASCII);
    } catch (IOException e) {
      return "";
    }
  }
}
