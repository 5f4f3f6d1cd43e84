package jbind.topology;

import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;

/**
 * A whole compute node.
 *
 * @param cores those with an online CPU, in hwloc's logical order, which schedulers count in
 * @param memories by ascending index
 * @param gpus of one vendor, by ascending index
 * @param nics the usable high-speed ones, in PCI order
 */
public record Node(List<Core> cores, List<Memory> memories, List<Gpu> gpus, List<Nic> nics) {
  public Node {
    cores = List.copyOf(cores);
    memories = List.copyOf(memories);
    gpus = List.copyOf(gpus);
    nics = List.copyOf(nics);
  }

  public IdSet cpus() {
    List<IdSet> cpus = new ArrayList<>();
    for (Core core : cores) {
      cpus.add(core.cpus());
    }
    return IdSet.union(cpus);
  }
}
