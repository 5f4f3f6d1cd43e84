package jbind.slurm;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import jbind.input.Limits;
import jbind.input.Text;
import jbind.launch.Inherited;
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

  /**
   * Without the plugin, from what a task inherits: its cgroup if that holds no more than the step,
   * or else all the masks that Slurm gave the step's tasks here. Empty if neither tells.
   */
  public static IdSet fromVariables(Inherited task, IdSet allowed) {
    String count = task.get("SLURM_CPUS_ON_NODE");
    if (!count.isEmpty()
        && allowed.size() <= Text.number("SLURM_CPUS_ON_NODE", count, 1, Limits.IDS)) {
      return allowed;
    }
    BitSet cpus = new BitSet();
    if (task.get("SLURM_CPU_BIND_TYPE").endsWith("mask_cpu:")) {
      for (String mask : task.list("SLURM_CPU_BIND_LIST")) {
        BigInteger bits = new BigInteger(mask.toLowerCase(Locale.ROOT).replace("0x", ""), 16);
        for (int cpu = 0; cpu < bits.bitLength(); cpu++) {
          cpus.set(cpu, cpus.get(cpu) || bits.testBit(cpu));
        }
      }
    }
    return IdSet.of(cpus).and(allowed);
  }
}
