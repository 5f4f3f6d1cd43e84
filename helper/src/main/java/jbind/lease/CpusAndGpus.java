package jbind.lease;

import java.util.List;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;

/** Some of a node's CPUs and GPUs, by their node-wide numbers. */
public record CpusAndGpus(IdSet cpus, IdSet gpus) {
  static CpusAndGpus of(List<Core> cores, List<Gpu> gpus) {
    return new CpusAndGpus(Cores.cpus(cores), IdSet.of(gpus.stream().map(Gpu::index).toList()));
  }

  static CpusAndGpus union(List<CpusAndGpus> shares) {
    return new CpusAndGpus(
        IdSet.union(shares.stream().map(CpusAndGpus::cpus).toList()),
        IdSet.union(shares.stream().map(CpusAndGpus::gpus).toList()));
  }

  public List<Gpu> gpusAmong(List<Gpu> all) {
    return all.stream().filter(gpu -> gpus.contains(gpu.index())).toList();
  }
}
