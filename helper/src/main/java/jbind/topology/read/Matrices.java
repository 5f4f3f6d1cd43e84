package jbind.topology.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import jbind.base.Limits;
import jbind.topology.Gpu;
import jbind.topology.GpuLink;

/**
 * Reads the links between GPUs from hwloc's distance matrices. NVSwitches are passed over, since
 * they join all GPUs alike, and so is a matrix that is damaged.
 */
final class Matrices {
  static final List<String> BANDWIDTHS =
      List.of("NVLinkBandwidth", "XGMIBandwidth", "XeLinkBandwidth");
  static final String HOPS = "XGMIHops";

  /** Besides the GPUs, a matrix may list their cards, switches and processors. */
  private static final int MOST_OBJECTS = 2 * Limits.GPUS;

  /** The index of the GPU that an object stands for, by its gp_index. */
  private final Map<String, Integer> gpuOfObject = new HashMap<>();

  private final int size;

  private Matrices(Inventory inventory, List<Gpu> gpus) {
    size = gpus.get(gpus.size() - 1).index() + 1;
    for (Device device : inventory.devices) {
      List<Gpu> here = new ArrayList<>();
      for (Gpu gpu : gpus) {
        if (gpu.attachment().address().equals(device.address)) {
          here.add(gpu);
        }
      }
      if (!here.isEmpty()) {
        addObjects(device, here);
      }
    }
  }

  static List<GpuLink> links(Inventory inventory, List<Gpu> gpus) {
    List<Element> matrices = new ArrayList<>();
    for (Element child : inventory.topology.children) {
      if (child.isLinkMatrix()) {
        matrices.add(child);
      }
    }
    return matrices.isEmpty() || gpus.isEmpty()
        ? List.of()
        : new Matrices(inventory, gpus).linksIn(matrices);
  }

  private List<GpuLink> linksIn(List<Element> matrices) {
    int[][] bandwidths = new int[size][size];
    int[][] hops = new int[size][size];
    for (Element matrix : matrices) {
      read(matrix, matrix.get("name").equals(HOPS) ? hops : bandwidths);
    }
    List<GpuLink> links = new ArrayList<>();
    for (int from = 0; from < size; from++) {
      for (int to = 0; to < size; to++) {
        if (from != to && bandwidths[from][to] > 0) {
          int strength = bandwidths[from][to] / Math.max(1, hops[from][to]);
          links.add(new GpuLink(from, to, Math.max(1, strength)));
        }
      }
    }
    return links;
  }

  /** Intel's tiles are ze0.0 and ze0.1 or, in the flat hierarchy, ze0 and ze1 on one card. */
  private void addObjects(Device device, List<Gpu> here) {
    List<Element> tiles = new ArrayList<>();
    List<Element> roots = new ArrayList<>();
    for (Element os : device.osDevices) {
      String name = os.get("name");
      int index = Math.max(Names.number(name, "nvml"), Names.number(name, "rsmi"));
      for (Gpu gpu : here) {
        if (gpu.index() == index) {
          gpuOfObject.put(os.get("gp_index"), index);
        }
      }
      if (name.startsWith("ze")) {
        (name.contains(".") ? tiles : roots).add(os);
      }
    }
    List<Element> parts = tiles.isEmpty() ? roots : tiles;
    for (int i = 0; parts.size() == here.size() && i < parts.size(); i++) {
      gpuOfObject.put(parts.get(i).get("gp_index"), here.get(i).index());
    }
  }

  private void read(Element matrix, int[][] values) {
    StringTokenizer objects = words(matrix, "indexes");
    StringTokenizer numbers = words(matrix, "u64values");
    int count = objects.countTokens();
    if (count > MOST_OBJECTS || numbers.countTokens() != count * count) {
      return;
    }
    List<Integer> rows = new ArrayList<>();
    while (objects.hasMoreTokens()) {
      // A matrix of several types of object writes each as OSDev:802.
      String object = objects.nextToken();
      rows.add(gpuOfObject.getOrDefault(object.substring(object.indexOf(':') + 1), -1));
    }
    for (int row : rows) {
      for (int column : rows) {
        int value = Names.number(numbers.nextToken(), "");
        if (row >= 0 && column >= 0) {
          values[row][column] = value;
        }
      }
    }
  }

  private static StringTokenizer words(Element matrix, String tag) {
    StringBuilder text = new StringBuilder();
    for (Element child : matrix.children) {
      if (child.tag.equals(tag)) {
        text.append(child.get(Element.TEXT)).append(' ');
      }
    }
    return new StringTokenizer(text.toString());
  }
}
