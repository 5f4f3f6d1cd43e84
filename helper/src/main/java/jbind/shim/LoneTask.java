package jbind.shim;

import java.util.List;
import jbind.launch.Binding;
import jbind.launch.Step;
import jbind.linux.IdSet;
import jbind.placement.Cores;
import jbind.placement.Layout;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.slurm.StepCpus;

/**
 * A task that is alone on its node is often a launcher, a shell, or a program that divides the node
 * itself. So it keeps what the scheduler gave it, unless the user asks for a shape.
 */
final class LoneTask {
  private static final String WHY =
      "a task that is alone on its node keeps its CPUs, GPUs and thread variables; the option on"
          + " shapes it";

  private LoneTask() {}

  /** Binds a step of any number of tasks. */
  static Reply bind(Reply reply, Request request, Step step, Options options) {
    if (step.ranks() > 1) {
      return reply.bind(new Binding(step, options));
    }
    if (isUnshaped(request)) {
      return reply.bind(described(step, options)).explain(options, WHY);
    }
    if (!request.has("elsewhere")) {
      return reply.bind(new Binding(step.withLayout(Layout.FREE), options));
    }
    return reply.bind(
        new Binding(asksForShape(request) ? step : likeTheRest(request, step), options));
  }

  /** A step that has several tasks on any node is a parallel program, and all of it is shaped. */
  static boolean isUnshaped(Request request) {
    return request.ranks() == 1 && !request.has("elsewhere") && !asksForShape(request);
  }

  private static boolean asksForShape(Request request) {
    return request.usersOptions().askForShape()
        || !request.inherited().get(Step.RESTRICT).isEmpty();
  }

  private static Binding described(Step step, Options options) {
    IdSet cpus = step.cpus();
    Options untouched =
        Options.parse("threads:off,visible_devices")
            .over(options.only(Option.GPU, Option.VERBOSE, Option.DRY_RUN));
    Step kept = step.withLayout(new Layout(cpus.size(), 0, List.of(cpus), false));
    return new Binding(kept, untouched, Binding.Extent.DESCRIPTION);
  }

  /** The last node of an uneven step must not give its one task the threads of several. */
  private static Step likeTheRest(Request request, Step step) {
    int ownCores = Cores.within(step.node().cores(), step.cpus()).size();
    long mostCpus = StepCpus.mostOnAnyNode(step.inherited());
    long cores = mostCpus == 0 ? ownCores : mostCpus * ownCores / step.cpus().size();
    int asked = Math.max(step.layout().leastCpus(), step.layout().leastCores());
    int threads = Math.max(asked, (int) (cores / request.count("elsewhere")));
    return step.withLimits(step.limits().atMost(Math.max(1, threads)));
  }
}
