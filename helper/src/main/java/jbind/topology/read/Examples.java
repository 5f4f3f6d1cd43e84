package jbind.topology.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.base.IdSet;
import jbind.topology.Attachment;
import jbind.topology.Core;
import jbind.topology.Gpu;
import jbind.topology.Gpu.Vendor;
import jbind.topology.Memory;
import jbind.topology.Memory.Kind;
import jbind.topology.Nic;
import jbind.topology.Nic.Fabric;
import jbind.topology.Node;

/** Made-up nodes in the shapes of common ones, for trying jbind without the hardware. */
final class Examples {
  static final List<String> NAMES =
      List.of("mi250x", "h100", "mi300a", "intel-max", "hybrid", "cpu");

  private final List<Core> cores = new ArrayList<>();
  private final List<Memory> memories = new ArrayList<>();
  private final List<Gpu> gpus = new ArrayList<>();
  private final List<Nic> nics = new ArrayList<>();

  private Examples() {}

  static Node named(String name) {
    Examples node = new Examples();
    switch (name) {
      case "mi250x" -> node.mi250x();
      case "h100" -> node.h100();
      case "mi300a" -> node.mi300a();
      case "intel-max" -> node.intelMax();
      case "hybrid" -> node.hybrid();
      case "cpu" -> node.processors(128, 64, 16, 8, Kind.MAIN);
      default -> throw new IllegalArgumentException(name);
    }
    return new Node(node.cores, node.memories, node.gpus, node.nics);
  }

  private void mi250x() {
    processors(64, 64, 16, 8, Kind.MAIN);
    int[] cacheOfGpu = {6, 7, 2, 3, 0, 1, 4, 5};
    for (int gpu = 0; gpu < 8; gpu++) {
      IdSet near = cpus(8 * cacheOfGpu[gpu], 8);
      gpu(Vendor.AMD, gpu, Gpu.NO_TILE, slot(near, gpu, 1));
      if (gpu % 2 == 0) {
        slingshot("hsi", slot(near, gpu, 2));
      }
    }
  }

  private void h100() {
    processors(112, 56, 56, 56, Kind.MAIN);
    for (int gpu = 0; gpu < 8; gpu++) {
      IdSet near = cpus(gpu / 4 * 56, 56);
      gpu(Vendor.NVIDIA, gpu, Gpu.NO_TILE, slot(near, gpu, 1));
      nics.add(new Nic("mlx5_" + gpu, Fabric.VERBS, "mlx5_" + gpu, 1, slot(near, gpu, 2)));
    }
  }

  private void mi300a() {
    processors(96, 24, 24, 8, Kind.MAIN_HBM);
    for (int socket = 0; socket < 4; socket++) {
      IdSet near = cpus(24 * socket, 24);
      gpu(Vendor.AMD, socket, Gpu.NO_TILE, slot(near, 2 * socket, 1));
      slingshot("hsi", slot(near, 2 * socket + 1, 1));
    }
  }

  private void intelMax() {
    processors(104, 52, 52, 52, Kind.MAIN);
    for (int socket = 0; socket < 2; socket++) {
      IdSet near = cpus(52 * socket, 52);
      memories.add(new Memory(2 + socket, Kind.HBM, near));
      for (int tile = 0; tile < 6; tile++) {
        gpu(Vendor.INTEL, 3 * socket + tile / 2, tile % 2, slot(near, 4 * socket + tile / 2, 1));
      }
      for (int nic = 1; nic <= 4; nic++) {
        slingshot("hsn", slot(near, 4 * socket + 3, nic));
      }
    }
  }

  private void hybrid() {
    for (int core = 0; core < 16; core++) {
      IdSet cpus = core < 8 ? IdSet.of(2 * core, 2 * core + 1) : IdSet.of(8 + core);
      cores.add(new Core(cpus, 0, 0, 0, core >= 8));
    }
    memories.add(new Memory(0, Kind.MAIN, cpus(0, 16)));
  }

  /** Cores of two hardware threads, numbered as Linux does: all first threads, then the second. */
  private void processors(int count, int perSocket, int perDomain, int perCache, Kind memory) {
    for (int i = 0; i < count; i++) {
      cores.add(
          new Core(IdSet.of(i, count + i), i / perSocket, i / perDomain, i / perCache, false));
    }
    for (int domain = 0; domain < count / perDomain; domain++) {
      memories.add(new Memory(domain, memory, cpus(domain * perDomain, perDomain)));
    }
  }

  private IdSet cpus(int firstCore, int count) {
    return IdSet.union(
        cores.subList(firstCore, firstCore + count).stream().map(Core::cpus).toList());
  }

  private void gpu(Vendor vendor, int card, int tile, Attachment attachment) {
    gpus.add(new Gpu(gpus.size(), vendor, card, tile, "", "", true, attachment));
  }

  private void slingshot(String prefix, Attachment attachment) {
    nics.add(new Nic(prefix + nics.size(), Fabric.SLINGSHOT, "cxi" + nics.size(), 1, attachment));
  }

  private static Attachment slot(IdSet cpus, int rootPort, int position) {
    int bus = 16 * (rootPort + 1);
    return new Attachment(cpus, address(bus + position), address(bus));
  }

  private static String address(int bus) {
    return String.format(Locale.ROOT, "0000:%02x:00.0", bus);
  }
}
