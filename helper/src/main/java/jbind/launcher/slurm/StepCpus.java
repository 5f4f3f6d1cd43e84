package jbind.launcher.slurm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Node;
import jbind.variables.Inherited;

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
   * Without the plugin, from what a task inherits: all the CPUs that Slurm bound the step's tasks
   * to here, or else its cgroup if that holds no more than the step. Empty if neither tells.
   */
  public static IdSet fromVariables(Inherited task, IdSet allowed) {
    IdSet bound = IdSet.union(listed(task)).and(allowed);
    String count = task.get("SLURM_CPUS_ON_NODE");
    boolean confined =
        !count.isEmpty()
            && allowed.size() <= Text.number("SLURM_CPUS_ON_NODE", count, 1, Limits.IDS);
    return bound.isEmpty() && confined ? allowed : bound;
  }

  /** Without the plugin, what Slurm bound each task to. Empty unless the variables tell. */
  public static List<IdSet> masks(Inherited task, int tasks, IdSet allowed) {
    List<IdSet> masks = new ArrayList<>();
    for (IdSet mask : listed(task)) {
      if (mask.intersects(allowed)) {
        masks.add(mask.and(allowed));
      }
    }
    return masks.size() == tasks ? masks : List.of();
  }

  private static List<IdSet> listed(Inherited task) {
    String type = task.get("SLURM_CPU_BIND_TYPE");
    List<IdSet> sets = new ArrayList<>();
    for (String item : task.list("SLURM_CPU_BIND_LIST")) {
      if (type.endsWith("mask_cpu:")) {
        sets.add(mask(item));
      } else if (type.endsWith("map_cpu:") && !item.startsWith("0x")) {
        sets.add(IdSet.parse("SLURM_CPU_BIND_LIST", item));
      }
    }
    return sets;
  }

  /** The ids in a hexadecimal mask. Empty if it is none, which is for Slurm to complain about. */
  static IdSet mask(String hex) {
    String digits = hex.toLowerCase(Locale.ROOT).replace("0x", "");
    BitSet ids = new BitSet();
    for (int place = 0; place < digits.length(); place++) {
      int digit = Character.digit(digits.charAt(digits.length() - 1 - place), 16);
      if (digit < 0) {
        return IdSet.EMPTY;
      }
      for (int bit = 0; bit < 4; bit++) {
        ids.set(4 * place + bit, (digit >> bit & 1) == 1);
      }
    }
    return IdSet.of(ids);
  }
}
