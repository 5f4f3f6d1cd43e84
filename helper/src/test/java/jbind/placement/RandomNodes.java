package jbind.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import jbind.base.IdSet;
import jbind.topology.Attachment;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Level;
import jbind.topology.Memory;
import jbind.topology.Nic;
import jbind.topology.Node;

/** Lopsided nodes and allocations, with devices attached at every level. */
final class RandomNodes {
  private RandomNodes() {}

  static Node node(Random random) {
    List<Core> cores = new ArrayList<>();
    boolean hybrid = random.nextInt(5) == 0;
    int smt = 1 << random.nextInt(3);
    int domainsPerSocket = 1 + random.nextInt(4);
    int domains = domainsPerSocket * (1 + random.nextInt(2));
    for (int domain = 0, cache = 0; domain < domains; domain++) {
      int largest = random.nextInt(4) == 0 ? 14 : 4;
      for (int caches = 1 + random.nextInt(3); caches > 0; caches--, cache++) {
        for (int count = 1 + random.nextInt(largest); count > 0; count--) {
          boolean slow = hybrid && random.nextBoolean();
          IdSet threads =
              IdSet.of(cores.size(), 400 + cores.size(), 800 + cores.size(), 1200 + cores.size());
          cores.add(
              new Core(
                  threads.limit(slow ? 1 : smt), domain / domainsPerSocket, domain, cache, slow));
        }
      }
    }
    List<Memory> memories = new ArrayList<>();
    for (List<Core> domain : Level.NUMA.split(cores)) {
      memories.add(new Memory(memories.size(), Memory.Kind.MAIN, Cores.cpus(domain)));
    }
    List<Gpu> gpus = new ArrayList<>();
    for (int count = random.nextInt(10); gpus.size() < count; ) {
      gpus.add(gpu(gpus.size(), somewhere(cores, random)));
    }
    List<Nic> nics = new ArrayList<>();
    for (int count = random.nextInt(5); nics.size() < count; ) {
      String name = "mlx5_" + nics.size();
      nics.add(new Nic(name, Nic.Fabric.VERBS, name, 1, somewhere(cores, random)));
    }
    return new Node(cores, memories, gpus, nics);
  }

  static Gpu gpu(int index, Attachment attachment) {
    return new Gpu(index, Gpu.Vendor.NVIDIA, index, Gpu.NO_TILE, "", "", true, attachment);
  }

  private static Attachment somewhere(List<Core> cores, Random random) {
    Level[] levels = {
      Level.L3, Level.L3, Level.NUMA, Level.NUMA, Level.NUMA, Level.SOCKET, Level.NODE
    };
    List<List<Core>> parts = levels[random.nextInt(levels.length)].split(cores);
    return new Attachment(Cores.cpus(parts.get(random.nextInt(parts.size()))), "", "");
  }

  static Allocation allocation(Node node, Random random) {
    List<Core> cores = new ArrayList<>(node.cores());
    Collections.shuffle(cores, random);
    Allocation whole = Allocation.whole(node);
    return switch (random.nextInt(3)) {
      case 0 -> whole;
      case 1 -> whole.withCpus(Cores.cpus(cores.subList(0, 1 + random.nextInt(cores.size()))));
      default ->
          whole
              .withCpus(
                  IdSet.of(
                      Arrays.stream(node.cpus().toArray())
                          .filter(cpu -> cpu == 0 || random.nextInt(3) > 0)
                          .toArray()))
              .withGpus(node.gpus().stream().filter(gpu -> random.nextBoolean()).toList());
    };
  }
}
