package jbind.slurm;

import java.util.ArrayList;
import java.util.List;
import jbind.linux.IdSet;
import jbind.placement.Cores;
import jbind.topology.Core;
import jbind.topology.Node;

/** Turns Slurm's abstract core numbers into the CPUs that they stand for. */
public final class StepCpus {
  private StepCpus() {}

  /**
   * Slurm counts in hwloc's logical order, but in the geometry that slurm.conf declares. Where a
   * cpuset holds the step to its cores Slurm has done the translation, and its answer is taken.
   *
   * @param allowed the CPUs that the step's cgroup permits
   */
  public static IdSet of(Node node, IdSet cores, IdSet allowed) {
    if (cores.isEmpty() || Cores.within(node.cores(), allowed).size() <= cores.size()) {
      return allowed;
    }
    boolean threadsAsCores = cores.get(cores.size() - 1) >= node.cores().size();
    List<IdSet> units = new ArrayList<>();
    for (Core core : node.cores()) {
      if (threadsAsCores) {
        for (int cpu : core.cpus().toArray()) {
          units.add(IdSet.of(cpu));
        }
      } else {
        units.add(core.cpus());
      }
    }
    List<IdSet> held = new ArrayList<>();
    for (int i = 0; i < units.size(); i++) {
      if (cores.contains(i)) {
        held.add(units.get(i));
      }
    }
    return IdSet.union(held).and(allowed);
  }
}
