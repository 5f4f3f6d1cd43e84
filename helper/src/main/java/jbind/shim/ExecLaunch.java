package jbind.shim;

import jbind.launch.Binding;
import jbind.launch.Step;
import jbind.linux.IdSet;
import jbind.placement.Options;
import jbind.slurm.StepCpus;

/** Answers jbind-exec. */
final class ExecLaunch {
  private ExecLaunch() {}

  static Reply answer(Request request, Site site, Options options) {
    Step step = request.inheritedStep(site.node(), request.ranks());
    if (request.get("launcher").equals("srun")) {
      IdSet cpus = StepCpus.fromVariables(step.inherited(), step.cpus());
      if (cpus.isEmpty()) {
        return site.reply()
            .say(
                "warning: not binding: with no cpuset and no CPU masks from Slurm, nothing says which CPUs are this step's");
      }
      step = step.withCpus(cpus);
    }
    // Each rank knows only its own GPUs then, and all ranks must come to the same plan.
    Options forced = request.has("gpus-per-rank") ? Options.parse("gpu:off") : Options.NONE;
    return site.reply().bind(new Binding(step, forced.over(options)));
  }
}
