package jbind.launcher.slurm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.options.MemoryMode;
import jbind.options.Options;
import jbind.placement.Layout;
import jbind.topology.Memory;
import jbind.topology.Node;
import jbind.variables.Inherited;

/**
 * What the user asked of srun itself, which jbind gives way to.
 *
 * @param cpuBind SLURM_CPU_BIND as srun sent it, before slurmd added its automatic masks
 */
public record UsersBinding(String cpuBind, Inherited inherited) {
  private static final String MASKS = "mask_cpu:";

  /** --threads-per-core also sets "threads", but only limits the hardware threads in use. */
  public boolean bindsCpus() {
    List<String> words = words(cpuBind);
    return !words.isEmpty()
        && !(limitsThreads() && words.equals(List.of("threads")))
        && !isOuterTasksMask(words);
  }

  public boolean turnsBindingOff() {
    return words(cpuBind).equals(List.of("none"));
  }

  /** A lone task keeps Slurm's variables, and an srun inside it passes that mask on unasked. */
  private boolean isOuterTasksMask(List<String> words) {
    return words.size() == 1
        && words.get(0).startsWith(MASKS)
        && StepCpus.mask(words.get(0).substring(MASKS.length()))
            .toString()
            .equals(inherited.get("JBIND_CPUS"));
  }

  /**
   * Slurm's masks stay where the user chose their order, or chose memory to match them. Where Slurm
   * gave every task the whole step, there is no order to keep but the one that was asked for.
   *
   * @param masks what Slurm gave each task; may be empty
   */
  public Layout layout(int cpusPerTask, List<IdSet> masks, Node node) {
    String[] levels = inherited.get("SLURM_DISTRIBUTION").split(":", -1);
    boolean ordered = levels.length > 1;
    boolean keeps = new HashSet<>(masks).size() > 1 && (ordered || memoryIsBeside(masks, node));
    return new Layout(
        cpusPerTask, 0, keeps ? masks : List.of(), ordered && levels[1].contains("cyclic"));
  }

  /** Whether --mem-bind gives each task a NUMA node of the CPUs that Slurm gave it. */
  private boolean memoryIsBeside(List<IdSet> masks, Node node) {
    List<IdSet> chosen = memoryOfTasks();
    for (int task = 0; task < masks.size() && !chosen.isEmpty(); task++) {
      boolean beside = false;
      for (Memory memory : node.memories()) {
        beside |=
            chosen.get(task % chosen.size()).contains(memory.index())
                && memory.cpus().intersects(masks.get(task));
      }
      if (!beside) {
        return false;
      }
    }
    return !chosen.isEmpty();
  }

  /** From map_mem or mask_mem, whose repeats srun has written out. Otherwise empty. */
  private List<IdSet> memoryOfTasks() {
    String[] parts = inherited.get("SLURM_MEM_BIND").split("_mem:", 2);
    List<IdSet> sets = new ArrayList<>();
    for (String item : parts.length == 2 ? words(parts[1]) : List.<String>of()) {
      boolean isMask = parts[0].endsWith("mask");
      sets.add(isMask ? StepCpus.mask(item) : numbered(item));
    }
    return sets;
  }

  private static IdSet numbered(String item) {
    try {
      return IdSet.parse("--mem-bind", item);
    } catch (BadInputException e) {
      // It is for Slurm to judge.
      return IdSet.EMPTY;
    }
  }

  public boolean limitsThreads() {
    return inherited.get("SLURM_THREADS_PER_CORE").equals("1")
        || inherited.get("SLURM_HINT").equals("nomultithread");
  }

  /**
   * Slurm binds "local" memory to its own mask. jbind moves the task, so it must move that policy
   * too.
   */
  public Options memory() {
    List<String> words = words(inherited.get("SLURM_MEM_BIND"));
    if (words.contains("local")) {
      return Options.NONE.withMemoryMode(
          words.contains("prefer") ? MemoryMode.PREFERRED : MemoryMode.BIND);
    }
    return words.isEmpty() ? Options.NONE : Options.NONE.withMemoryMode(MemoryMode.LOCAL);
  }

  private static List<String> words(String setting) {
    List<String> words = new ArrayList<>(List.of(setting.split(",", -1)));
    words.removeAll(List.of("", "quiet", "verbose", "sort"));
    return words;
  }
}
