package jbind.placement;

import java.util.List;
import jbind.linux.IdSet;
import jbind.topology.Core;
import jbind.topology.Gpu;

/** Some of a node's CPUs and GPUs, by their node-wide numbers. */
public record Share(IdSet cpus, IdSet gpus) {
  static Share of(List<Core> cores, List<Gpu> gpus) {
    return new Share(Cores.cpus(cores), IdSet.of(gpus.stream().map(Gpu::index).toList()));
  }

  static Share union(List<Share> shares) {
    return new Share(
        IdSet.union(shares.stream().map(Share::cpus).toList()),
        IdSet.union(shares.stream().map(Share::gpus).toList()));
  }

  public List<Gpu> gpusAmong(List<Gpu> all) {
    return all.stream().filter(gpu -> gpus.contains(gpu.index())).toList();
  }
}
