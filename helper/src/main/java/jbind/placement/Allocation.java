package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;
import jbind.topology.Gpu;
import jbind.topology.Memory;
import jbind.topology.Node;

/**
 * The part of a node that a job may use.
 *
 * @param mems the NUMA nodes that it may allocate from
 * @param fixedGpus each rank's GPUs where the scheduler has chosen them; otherwise empty
 */
public record Allocation(
    IdSet cpus,
    IdSet mems,
    List<Gpu> gpus,
    List<List<Gpu>> fixedGpus,
    Layout layout,
    CpuLimits limits) {
  public Allocation(IdSet cpus, IdSet mems, List<Gpu> gpus, List<List<Gpu>> fixedGpus) {
    this(cpus, mems, gpus, fixedGpus, Layout.FREE, CpuLimits.NONE);
  }

  public static Allocation whole(Node node) {
    List<Integer> mems = new ArrayList<>();
    for (Memory memory : node.memories()) {
      mems.add(memory.index());
    }
    return new Allocation(node.cpus(), IdSet.of(mems), node.gpus(), List.of());
  }

  public Allocation withCpus(IdSet others) {
    return new Allocation(others, mems, gpus, fixedGpus, layout, limits);
  }

  public Allocation withMems(IdSet others) {
    return new Allocation(cpus, others, gpus, fixedGpus, layout, limits);
  }

  public Allocation withGpus(List<Gpu> others) {
    return new Allocation(cpus, mems, others, List.of(), layout, limits);
  }
}
