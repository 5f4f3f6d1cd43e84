package jbind.launcher;

import java.util.List;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.binding.Binding;
import jbind.binding.Step;
import jbind.options.Option;
import jbind.options.Options;
import jbind.placement.Layout;
import jbind.protocol.Reply;
import jbind.protocol.Request;
import jbind.topology.Cores;
import jbind.variables.Inherited;

/**
 * A task that is alone on its node is often a launcher, a shell, or a program that divides the node
 * itself. So it keeps what the scheduler gave it, unless the user asks for a shape.
 */
public final class LoneTask {
  private static final String WHY =
      "a task that is alone on its node keeps its CPUs, GPUs and thread variables; the option on"
          + " shapes it";

  private LoneTask() {}

  /** Binds a step of any number of tasks. */
  public static Reply bind(Reply reply, Request request, Step step, Options options) {
    if (step.ranks() > 1) {
      return reply.bind(new Binding(step, options));
    }
    if (isUnshaped(request)) {
      return reply.bind(described(step, options)).explain(options, WHY);
    }
    if (!request.has("elsewhere")) {
      return reply.bind(new Binding(step.withLayout(Layout.FREE), options));
    }
    Step last = asksForShape(request) ? step : likeTheRest(request, step);
    return reply.bind(new Binding(last, options.forFirstRankOnly()));
  }

  /** A step that has several tasks on any node is a parallel program, and all of it is shaped. */
  public static boolean isUnshaped(Request request) {
    return request.ranks() == 1 && !request.has("elsewhere") && !asksForShape(request);
  }

  private static boolean asksForShape(Request request) {
    return request.usersOptions().askForShape()
        || !request.inherited().get(Step.RESTRICT).isEmpty();
  }

  private static Binding described(Step step, Options options) {
    IdSet cpus = step.cpus();
    Options untouched =
        options
            .only(Option.GPU, Option.NICS, Option.LEND, Option.VERBOSE, Option.DRY_RUN)
            .leavingThreadVariables()
            .leavingGpuVariables();
    Step kept = step.withLayout(new Layout(cpus.size(), 0, List.of(cpus), false));
    return new Binding(kept, untouched, Binding.Extent.DESCRIPTION);
  }

  /** The last node of an uneven step must not give its one task the threads of several. */
  private static Step likeTheRest(Request request, Step step) {
    int ownCores = Cores.within(step.node().cores(), step.cpus()).size();
    long mostCpus = mostCpusOnAnyNode(step.inherited());
    long cores = mostCpus == 0 ? ownCores : mostCpus * ownCores / step.cpus().size();
    int asked = Math.max(step.layout().leastCpus(), step.layout().leastCores());
    int threads = Math.max(asked, (int) (cores / request.count("elsewhere")));
    return step.withLimits(step.limits().atMost(Math.max(1, threads)));
  }

  /** A Slurm job's CPUs on the node where it has the most, from counts such as 16(x2),8; or 0. */
  private static int mostCpusOnAnyNode(Inherited task) {
    int most = 0;
    for (String count : task.list("SLURM_JOB_CPUS_PER_NODE")) {
      String cpus = count.contains("(") ? count.substring(0, count.indexOf('(')) : count;
      most = Math.max(most, Text.number("SLURM_JOB_CPUS_PER_NODE", cpus, 0, Limits.IDS));
    }
    return most;
  }
}
