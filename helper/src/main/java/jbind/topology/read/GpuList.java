package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.topology.Gpu;
import jbind.topology.Gpu.Vendor;

/** Collects one vendor's GPUs, within the limits, and drops UUIDs that would not select one. */
final class GpuList {
  private record Listing(
      Device device, int card, int tile, String uuid, String deviceFile, boolean identified) {}

  private final Vendor vendor;
  private final Map<Integer, Listing> entries = new TreeMap<>();

  GpuList(Vendor vendor) {
    this.vendor = vendor;
  }

  int size() {
    return entries.size();
  }

  /** Adds a whole GPU or a partition; {@code uuid} is as the driver or hwloc writes it. */
  void add(int index, Device device, String uuid, String deviceFile, boolean identified) {
    put(index, new Listing(device, index, Gpu.NO_TILE, selector(uuid), deviceFile, identified));
  }

  /** Adds the next Intel card: whole, or as its tiles if it has several. */
  void addCard(int card, int tiles, Device device, String deviceFile) {
    for (int tile = 0; tile < Math.max(1, tiles); tile++) {
      int index = tiles > 1 ? size() : Math.max(card, size());
      while (entries.containsKey(index)) {
        index++;
      }
      put(index, new Listing(device, card, tiles > 1 ? tile : Gpu.NO_TILE, "", deviceFile, true));
    }
  }

  private void put(int index, Listing entry) {
    if (index >= Limits.GPUS || entry.card() >= Limits.GPUS) {
      throw new BadInputException("it has more than " + Limits.GPUS + " GPUs");
    }
    if (entries.put(index, entry) != null) {
      throw new BadInputException("it lists GPU " + index + " twice");
    }
  }

  private String selector(String uuid) {
    if (vendor == Vendor.NVIDIA) {
      return uuid.startsWith("GPU-") && Names.isPlain(uuid) ? uuid : "";
    }
    String hex = uuid.toLowerCase(Locale.ROOT);
    boolean real = hex.length() <= 16 && Names.madeOf(hex, Names.HEX) && !Names.madeOf(hex, "0");
    return real ? "GPU-" + "0".repeat(16 - hex.length()) + hex : "";
  }

  List<Gpu> build(BitSet online, Set<Device> displays) {
    Map<String, Integer> uses = new HashMap<>();
    for (Listing entry : entries.values()) {
      uses.put(entry.uuid(), uses.getOrDefault(entry.uuid(), 0) + 1);
    }
    List<Gpu> gpus = new ArrayList<>();
    for (int index : entries.keySet()) {
      Listing entry = entries.get(index);
      gpus.add(
          new Gpu(
              index,
              vendor,
              entry.card(),
              entry.tile(),
              uses.get(entry.uuid()) == 1 ? entry.uuid() : "",
              entry.deviceFile(),
              entry.identified(),
              entry.device().attachment(online),
              displays.contains(entry.device())));
    }
    return gpus;
  }
}
