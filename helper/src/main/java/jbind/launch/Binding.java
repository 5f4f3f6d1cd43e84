package jbind.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import jbind.input.BadInputException;
import jbind.input.Limits;
import jbind.input.Text;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.placement.Plan;
import jbind.placement.Planner;
import jbind.placement.Rank;
import jbind.topology.Core;

/** A step's plan, with the variables and the memory policy that carry it out. */
public final class Binding {
  private static final String THREADS = "OMP_NUM_THREADS";

  private final Step step;
  private final Options options;
  private final Plan plan;
  private final NicVariables nics;
  private final MarkerFiles markers;

  public Binding(Step step, Options options) {
    this.step = step;
    this.options = options;
    plan = Planner.plan(step.node(), step.allocation(), step.ranks(), options.over(usersThreads()));
    nics = new NicVariables(plan.ranks());
    markers = new MarkerFiles(step.ranks());
  }

  /** The user's own thread count decides how many hardware threads a rank needs. */
  private Options usersThreads() {
    if (!step.inherited().isUsers(THREADS)) {
      return Options.NONE;
    }
    try {
      String outermost = step.inherited().list(THREADS).get(0);
      return Options.parse("threads:" + Text.number(THREADS, outermost, 1, Limits.IDS));
    } catch (BadInputException e) {
      // It is theirs all the same, and for their OpenMP runtime to complain about.
      return Options.NONE;
    }
  }

  public Step step() {
    return step;
  }

  public Options options() {
    return options;
  }

  public List<Rank> ranks() {
    return plan.ranks();
  }

  public List<String> reasons() {
    return plan.reasons();
  }

  public List<Plan.Warning> warnings() {
    List<Plan.Warning> warnings = new ArrayList<>(plan.warnings());
    if (!step.gpuProblem().isEmpty() && !options.isOff(Option.GPU)) {
      warnings.add(new Plan.Warning(step.gpuProblem(), false));
    }
    return warnings;
  }

  public boolean isDryRun() {
    return options.isOn(Option.DRY_RUN);
  }

  /** The kernel's name for the policy over a rank's NUMA nodes, or {@code local} to set none. */
  public String memoryPolicy() {
    return options.is(Option.MEM, "hbm") ? "preferred" : options.text(Option.MEM, "local");
  }

  public Exports exports(Rank rank) {
    Exports exports = new Exports(step.inherited());
    if (isDryRun()) {
      exports.unset("JBIND_ACTIVE");
    } else {
      exports.set("JBIND_ACTIVE", "1");
    }
    exports.set("JBIND_RANK", "" + rank.index());
    exports.set("JBIND_SIZE", "" + step.ranks());
    exports.set("JBIND_CPUS", rank.cpus().toString());
    exports.set("JBIND_GPUS", MapLines.commas(rank.gpuIndices()));
    exports.set("JBIND_NICS", MapLines.commas(rank.nicNames()));
    exports.set("JBIND_MEMS", rank.mems().toString());
    exportOpenMp(rank, exports);
    GpuVariables.export(ranks(), rank, step.gpusOf(rank.index()), options, exports);
    nics.export(options.isOn(Option.NIC) ? rank.nics() : List.of(), exports);
    markers.export(rank, exports);
    return exports;
  }

  private void exportOpenMp(Rank rank, Exports exports) {
    if (options.has(Option.THREADS)) {
      exports.replace(THREADS, "" + rank.threads());
    } else {
      exports.offer(THREADS, "" + rank.threads());
    }
    // Off by default: with either set, loading libgomp pins the whole process to one CPU.
    boolean pin = options.is(Option.OMP, "pin");
    exports.offer("OMP_PLACES", pin && !options.isOn(Option.OMP_PLACES) ? places(rank) : null);
    exports.offer("OMP_PROC_BIND", pin && !options.isOn(Option.OMP_PROC_BIND) ? "spread" : null);
  }

  private static String places(Rank rank) {
    StringJoiner places = new StringJoiner(",");
    for (Core core : rank.cores()) {
      for (int cpu : core.cpus().toArray()) {
        places.add("{" + cpu + "}");
      }
    }
    return places.toString();
  }
}
