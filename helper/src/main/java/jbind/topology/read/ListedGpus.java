package jbind.topology.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jbind.topology.Gpu;
import jbind.topology.Gpu.Vendor;

/** Finds the GPUs in a topology, by the best evidence that it has, so that each is found once. */
final class ListedGpus {
  /** Rage XL, Radeon 7000 and ES1000: server consoles that carry AMD's vendor number. */
  private static final List<String> CONSOLES = List.of("1002:4752", "1002:5159", "1002:515e");

  private static final String INTEL_INTEGRATED = "0000:00:02.0";

  private ListedGpus() {}

  static List<Gpu> of(Inventory inventory, NodeBuilder builder) {
    List<Device> devices = inventory.devices;
    return builder.gpus(
        List.of(
            named(devices, Vendor.NVIDIA, "nvml", "NVIDIAUUID"),
            named(devices, Vendor.AMD, "rsmi", "AMDUUID"),
            levelZero(devices),
            builder.inPciOrder(true)));
  }

  private static GpuList named(List<Device> devices, Vendor vendor, String prefix, String uuid) {
    GpuList gpus = new GpuList(vendor);
    for (Device device : devices) {
      for (Element os : device.osDevices) {
        int index = Names.number(os.get("name"), prefix);
        if (index >= 0) {
          gpus.add(index, device, os.get(uuid), "", true);
        }
      }
    }
    return gpus;
  }

  /** Tiles are ze0.0 and ze0.1 under ze0 or, in the flat hierarchy, ze0 and ze1 on one card. */
  private static GpuList levelZero(List<Device> devices) {
    Map<Integer, Device> cards = new TreeMap<>();
    Map<Integer, Integer> tiles = new TreeMap<>();
    boolean flat = false;
    for (Device device : devices) {
      int first = Integer.MAX_VALUE;
      int roots = 0;
      int subdevices = 0;
      for (Element os : device.osDevices) {
        String[] parts = os.get("name").split("\\.", 2);
        int number = Names.number(parts[0], "ze");
        if (number >= 0) {
          first = Math.min(first, number);
          roots += parts.length == 1 ? 1 : 0;
          subdevices += parts.length - 1;
        }
      }
      if (roots > 0 && !device.address.equals(INTEL_INTEGRATED)) {
        cards.put(first, device);
        tiles.put(first, Math.max(roots, subdevices));
        flat |= roots > 1;
      }
    }
    GpuList gpus = new GpuList(Vendor.INTEL);
    int position = 0;
    for (int number : cards.keySet()) {
      gpus.addCard(flat ? position++ : number, tiles.get(number), cards.get(number), "");
    }
    return gpus;
  }

  /** The GPUs of the vendor that has the most accelerators, numbered in PCI order. */
  static GpuList inPciOrder(List<Device> devices, Set<Device> displays, boolean identified) {
    GpuList best = new GpuList(Vendor.NVIDIA);
    int most = 0;
    for (Vendor vendor : Vendor.values()) {
      GpuList gpus = new GpuList(vendor);
      int accelerators = 0;
      for (Device device : cards(devices, vendor)) {
        gpus.add(gpus.size(), device, "", "", identified);
        accelerators += displays.contains(device) ? 0 : 1;
      }
      if (accelerators > most) {
        best = gpus;
        most = accelerators;
      }
    }
    return best;
  }

  /** In PCI order. */
  static List<Device> cards(List<Device> devices, Vendor vendor) {
    List<Device> cards = new ArrayList<>();
    for (Device device : devices) {
      if (isCard(device, vendor)) {
        cards.add(device);
      }
    }
    return cards;
  }

  private static boolean isCard(Device device, Vendor vendor) {
    String id = device.pciId();
    if (id.isEmpty()) {
      return isRuntimeDevice(device, vendor);
    }
    boolean display = List.of("0300", "0302", "0380").contains(device.pciClass());
    if (vendor == Vendor.AMD) {
      boolean accelerator = device.pciClass().equals("1200");
      return (display || accelerator) && id.startsWith("1002") && !CONSOLES.contains(id);
    }
    return vendor == Vendor.NVIDIA
        ? display && id.startsWith("10de")
        : display && id.startsWith("8086") && !device.address.equals(INTEL_INTEGRATED);
  }

  /**
   * A topology saved without PCI objects shows only runtimes' devices. Counting one runtime for
   * each vendor avoids duplicates.
   */
  private static boolean isRuntimeDevice(Device device, Vendor vendor) {
    for (Element os : device.osDevices) {
      boolean cuda = Names.number(os.get("name"), "cuda") >= 0;
      boolean amd =
          os.get("OpenCLDeviceType").equals("GPU") && os.get("GPUVendor").startsWith("Advanced");
      if ((cuda && vendor == Vendor.NVIDIA) || (amd && vendor == Vendor.AMD)) {
        return true;
      }
    }
    return false;
  }
}
