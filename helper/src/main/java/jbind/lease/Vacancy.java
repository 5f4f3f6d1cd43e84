package jbind.lease;

import java.util.List;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Node;

/** The cores and GPUs of a pool that are still to be had. */
record Vacancy(Node node, List<Core> cores, List<Gpu> gpus) {
  /** A core is taken as soon as one of its hardware threads in the pool is. */
  static Vacancy of(Node node, CpusAndGpus pool, CpusAndGpus taken) {
    return new Vacancy(
        node,
        Cores.within(node.cores(), pool.cpus()).stream()
            .filter(core -> !core.cpus().intersects(taken.cpus()))
            .toList(),
        pool.gpusAmong(node.gpus()).stream()
            .filter(gpu -> !taken.gpus().contains(gpu.index()))
            .toList());
  }
}
