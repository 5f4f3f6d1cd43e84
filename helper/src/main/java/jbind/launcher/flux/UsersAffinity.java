package jbind.launcher.flux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;

/**
 * What the user asked of Flux's own affinity plugins, which jbind gives way to.
 *
 * @param cpus {@code -o cpu-affinity}, or empty
 * @param gpus {@code -o gpu-affinity}, or empty
 */
public record UsersAffinity(String cpus, String gpus) {
  private static final String MAP = "map:";

  /** {@code verbose} alone only asks Flux to print what it does by default. */
  public boolean choosesCpus() {
    return !cpus.isEmpty() && !cpus.equals("verbose");
  }

  /** Only Flux knows how it will cut the cores for {@code per-task}. */
  public boolean tellsCpus() {
    return List.of("on", "off").contains(cpuMode()) || !map(cpuMode()).isEmpty();
  }

  /** Each task's CPUs, if {@link #tellsCpus}. Without a map they all have the shell's. */
  public List<IdSet> cpusOfTasks(IdSet shells, int tasks) {
    List<IdSet> map = map(cpuMode());
    List<IdSet> sets = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      sets.add(map.isEmpty() ? shells : map.get(task % map.size()));
    }
    return sets;
  }

  private String cpuMode() {
    return cpus.replace("verbose,", "");
  }

  public boolean choosesGpus() {
    return !gpus.isEmpty();
  }

  /** The ids that Flux will export to each task, or the one set that all of them hold. */
  public List<IdSet> gpusOfTasks(IdSet held, int tasks) {
    List<IdSet> map = map(gpus);
    if (map.isEmpty() && !gpus.equals("per-task")) {
      return List.of(held);
    }
    int[] ids = held.toArray();
    int each = ids.length / tasks;
    List<IdSet> sets = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      sets.add(
          map.isEmpty()
              ? IdSet.of(Arrays.copyOfRange(ids, task * each, (task + 1) * each))
              : map.get(task % map.size()));
    }
    return sets;
  }

  /** Empty if it is no map, or one that cannot be read, which is for Flux to complain about. */
  private static List<IdSet> map(String option) {
    if (!option.startsWith(MAP)) {
      return List.of();
    }
    List<IdSet> sets = new ArrayList<>();
    try {
      for (String set : option.substring(MAP.length()).split(";", -1)) {
        if (!set.isEmpty()) {
          sets.add(set.startsWith("0x") ? mask(set) : IdSet.parse("a map", set));
        }
      }
    } catch (BadInputException | NumberFormatException e) {
      return List.of();
    }
    return sets;
  }

  /** A mask of several words counts as unreadable. */
  private static IdSet mask(String hex) {
    return IdSet.of(BitSet.valueOf(new long[] {Long.parseUnsignedLong(hex.substring(2), 16)}));
  }
}
