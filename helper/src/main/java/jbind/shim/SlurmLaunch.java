package jbind.shim;

import java.util.ArrayList;
import java.util.List;
import jbind.launch.Binding;
import jbind.launch.GpuLookup;
import jbind.launch.Step;
import jbind.launch.VisibleGpus;
import jbind.linux.IdSet;
import jbind.placement.Cores;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.slurm.StepCpus;
import jbind.slurm.StepGpus;
import jbind.slurm.UsersBinding;
import jbind.topology.Node;

/** Answers the SPANK plugin. */
final class SlurmLaunch {
  private static final String USERS_BINDING =
      "not binding: the step has a CPU binding of its own, from --cpu-bind, --hint,"
          + " --ntasks-per-core, --ntasks-per-socket or SLURM_CPU_BIND";

  /** These would describe a mask that the task no longer has, and bind any srun that it runs. */
  private static final List<String> SLURMS_MASK =
      List.of(
          "SLURM_CPU_BIND", "SLURM_CPU_BIND_LIST", "SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_VERBOSE");

  private SlurmLaunch() {}

  static Reply answer(Request request, Site site, Options options) {
    UsersBinding users = new UsersBinding(request.get("cpu-bind"), request.inherited());
    if (users.bindsCpus()) {
      Reply reply = new Reply().unset(request.inherited().leftByJbind());
      return options.isOn(Option.VERBOSE) ? reply.say(USERS_BINDING) : reply;
    }
    Node node = site.node();
    IdSet cores = IdSet.parse("the step's cores", request.get("cores"));
    IdSet cpus = StepCpus.of(node, cores, request.cpus(node));
    int jobCores = IdSet.parse("the job's cores", request.get("job-cores")).size();
    List<String> notes = new ArrayList<>();
    if (cores.size() < jobCores) {
      notes.add(
          "this step has "
              + cores.size()
              + " of the job's "
              + jobCores
              + " cores here; for more, raise --cpus-per-task, or run srun without --exact inside"
              + " salloc or sbatch");
    }
    Step step =
        new Step(
            node,
            request.ranks(),
            users.limitsThreads()
                ? Cores.cpus(Cores.limit(Cores.within(node.cores(), cpus), 1))
                : cpus,
            request.mems(node),
            gpus(request, node, options.isOn(Option.GPU) && cpus.equals(node.cpus())),
            request.inherited(),
            notes);
    Binding binding = new Binding(step, users.memory().over(options));
    return site.reply().unset(binding.isDryRun() ? List.of() : SLURMS_MASK).bind(binding);
  }

  private static List<VisibleGpus> gpus(Request request, Node node, boolean claimsWholeNode) {
    if (request.tasks().isEmpty()) {
      return List.of(StepGpus.shared(request.gpus(node), claimsWholeNode));
    }
    List<GpuLookup> tasks = new ArrayList<>();
    for (Request task : request.tasks()) {
      tasks.add(task.gpus(node));
    }
    return StepGpus.perTask(tasks, List.of(request.get("step-gpus").split(",", -1)));
  }
}
