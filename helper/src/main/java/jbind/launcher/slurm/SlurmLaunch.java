package jbind.launcher.slurm;

import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;
import jbind.binding.Step;
import jbind.gpu.GpuLookup;
import jbind.gpu.VisibleGpus;
import jbind.launcher.ChosenCpus;
import jbind.launcher.LoneTask;
import jbind.options.Option;
import jbind.options.Options;
import jbind.protocol.Reply;
import jbind.protocol.Request;
import jbind.site.Site;
import jbind.topology.Cores;
import jbind.topology.Node;

/** Answers the SPANK plugin. */
public final class SlurmLaunch {
  private static final String CPU_BINDING =
      "--cpu-bind, --hint, --ntasks-per-core, --ntasks-per-socket or SLURM_CPU_BIND";

  /** These would describe a mask that the task no longer has, and bind any srun that it runs. */
  private static final List<String> SLURMS_MASK =
      List.of(
          "SLURM_CPU_BIND", "SLURM_CPU_BIND_LIST", "SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_VERBOSE");

  private final Request request;
  private final Site site;
  private final Options options;
  private final UsersBinding users;

  public SlurmLaunch(Request request, Site site, Options options) {
    this.request = request;
    this.site = site;
    this.options = options;
    users = new UsersBinding(request.get("cpu-bind"), request.inherited());
  }

  /** A batch script is never bound, but it can be profiled. */
  public static Reply script(Request request, Site site, Options options) {
    if (!options.profiles()) {
      return new Reply();
    }
    Step step = site.inheritedStep(1);
    String held =
        (request.inherited().has("SLURM_JOB_GPUS") ? step : step.withGpus(List.of())).held();
    return site.quietReply().set("JBIND_HELD", held).profileIfAsked(options);
  }

  public Reply answer() {
    if (users.bindsCpus()) {
      return besideUsersBinding();
    }
    Step step = step();
    List<IdSet> masks = request.masks(step.node());
    if (LoneTask.isUnshaped(request)) {
      Step given = masks.isEmpty() ? step : step.withCpus(masks.get(0));
      return LoneTask.bind(site.reply(), request, given, options);
    }
    Reply reply = replyAboutMemory().unset(options.isDryRun() ? List.of() : SLURMS_MASK);
    Step laidOut =
        step.withLayout(users.layout(request.count("cpus-per-task"), masks, step.node()));
    return LoneTask.bind(reply, request, laidOut, users.memory().over(options));
  }

  private Reply besideUsersBinding() {
    // Open MPI starts its daemons so. JBIND is then meant for the jbind-exec that they will run.
    if (users.turnsBindingOff() && request.ranks() == 1 && !request.has("options")) {
      return new Reply().unset(request.inherited().leftByJbind());
    }
    Options wanted = request.usersOptions();
    wanted = users.memory().isEmpty() ? wanted : wanted.without(Option.MEM);
    ChosenCpus chosen =
        new ChosenCpus(request, wanted, options, CPU_BINDING, !request.tasks().isEmpty());
    if (!chosen.leavesAnything()) {
      return warnOfMemory(chosen.untouched());
    }
    Step step = step();
    return chosen.apply(replyAboutMemory(), step, request.masks(step.node()));
  }

  private Reply replyAboutMemory() {
    return warnOfMemory(site.reply());
  }

  private Reply warnOfMemory(Reply reply) {
    Options wanted = request.usersOptions().only(Option.MEM);
    Options given = users.memory();
    return wanted.askForShape() && !given.isEmpty() && given.memoryMode() != wanted.memoryMode()
        ? reply.say("warning: ignoring " + wanted + ": the memory policy comes from --mem-bind")
        : reply;
  }

  private Step step() {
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
    return new Step(
            node,
            request.ranks(),
            users.limitsThreads()
                ? Cores.cpus(Cores.limit(Cores.within(node.cores(), cpus), 1))
                : cpus,
            request.mems(node),
            gpus(node, options.asksForGpus() && cpus.equals(node.cpus())),
            request.inherited(),
            notes)
        .withLimits(site.limits());
  }

  private List<VisibleGpus> gpus(Node node, boolean claimsWholeNode) {
    if (!request.has("gpus-per-rank")) {
      return List.of(StepGpus.shared(request.gpus(node), claimsWholeNode));
    }
    List<GpuLookup> tasks = new ArrayList<>();
    for (Request task : request.tasks()) {
      tasks.add(task.gpus(node));
    }
    return StepGpus.perTask(tasks, List.of(request.get("step-gpus").split(",", -1)));
  }
}
