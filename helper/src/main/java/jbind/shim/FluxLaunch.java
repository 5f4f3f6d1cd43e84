package jbind.shim;

import java.util.ArrayList;
import java.util.List;
import jbind.flux.FluxGpus;
import jbind.flux.ShellTopology;
import jbind.flux.UsersAffinity;
import jbind.launch.Binding;
import jbind.launch.Step;
import jbind.launch.VisibleGpus;
import jbind.linux.IdSet;
import jbind.placement.Allocation;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.topology.Node;

/** Answers the plugin in Flux's job shell. */
final class FluxLaunch {
  private FluxLaunch() {}

  /** Flux hands no option down to the jobs inside an allocation, so JBIND carries it there. */
  static Reply handDown(Request request) {
    if (!request.has("options")) {
      return new Reply();
    }
    Options given = Options.parse(request.commandLine()).over(Options.parse(Option.ON.key()));
    Options variable = Options.parse(request.inherited().get("JBIND"));
    return new Reply().set("JBIND", given.over(variable).toString());
  }

  static Reply answer(Request request, Site site, Options options) {
    UsersAffinity users =
        new UsersAffinity(request.get("cpu-affinity"), request.get("gpu-affinity"));
    boolean dryRun = options.isOn(Option.DRY_RUN);
    // A dry run takes nothing from the user, and a pretended node needs cpu-affinity=off.
    if (users.choosesCpus() && !dryRun) {
      return options.isOn(Option.VERBOSE)
          ? new Reply().say("not binding: the job has a CPU binding of its own, from cpu-affinity")
          : new Reply();
    }
    ShellTopology shell = ShellTopology.here(request.get("topology"));
    boolean pretended = dryRun && (request.has("topology-from-file") || shell.isOfAnotherMachine());
    List<IdSet> ids =
        users.gpusOfTasks(IdSet.parse("the job's GPUs", request.get("gpus")), request.ranks());
    Node node =
        pretended && !request.has("topofile")
            ? shell.node()
            : node(request, site, shell, IdSet.union(ids));
    IdSet cores = IdSet.parse("the job's cores", request.get("cores"));
    IdSet cpus = shell.cpus(cores).and(pretended ? node.cpus() : request.cpus(node));
    if (cpus.isEmpty()) {
      return site.reply()
          .add("say", "warning: keeping Flux's binding: its cores " + cores + " are not all here");
    }
    IdSet mems = pretended ? Allocation.whole(node).mems() : request.mems(node);
    List<VisibleGpus> gpus = gpus(request, node, ids);
    Step step = new Step(node, request.ranks(), cpus, mems, gpus, request.inherited(), List.of());
    Options given = users.choosesGpus() ? Options.parse("visible_devices").over(options) : options;
    return site.reply().bind(new Binding(step, given));
  }

  /** Flux's topology, unless the whole node tells more. */
  private static Node node(Request request, Site site, ShellTopology shell, IdSet gpus) {
    if (request.has("topofile")) {
      return site.node();
    }
    int deviceFiles = request.gpus(shell.node()).devices().size();
    if (shell.isOfAnotherMachine() || (!shell.isPartial() && shell.identifies(gpus, deviceFiles))) {
      return shell.node();
    }
    Node whole = site.node();
    return whole.gpus().isEmpty() && !shell.node().gpus().isEmpty() ? shell.node() : whole;
  }

  private static List<VisibleGpus> gpus(Request request, Node node, List<IdSet> idsOfTasks) {
    String filter = request.has("instance-rocr") ? request.get("instance-rocr") : null;
    FluxGpus gpus = new FluxGpus(request.gpus(node), filter);
    List<VisibleGpus> visible = new ArrayList<>();
    for (IdSet ids : idsOfTasks) {
      visible.add(gpus.held(ids));
    }
    return visible;
  }
}
