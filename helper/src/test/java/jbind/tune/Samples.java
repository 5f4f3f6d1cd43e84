package jbind.tune;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.binding.Step;
import jbind.gpu.VisibleGpus;
import jbind.options.Options;
import jbind.placement.Allocation;
import jbind.profile.Efficiency;
import jbind.protocol.Survey;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import jbind.tune.Trial.Outcome;
import jbind.variables.Inherited;

/** Inputs that several tests of tuning share. */
final class Samples {
  static final double NO_LIMIT = Double.POSITIVE_INFINITY;
  static final CommandTemplate COMMAND = command("srun -n {ranks} app");
  static final CandidateSettings NO_SETTINGS =
      new CandidateSettings(List.of(), Options.NONE, Options.NONE, List.of());
  static final Subject SUBJECT =
      new Subject(
          COMMAND, Path.of("/home/user"), Objective.ELAPSED, "a node", "", false, Optional.empty());

  private Samples() {}

  static CandidateSettings trying(String extra) {
    return new CandidateSettings(
        List.of(), Options.NONE, Options.NONE, List.of(Options.parse(extra)));
  }

  static CommandTemplate command(String words) {
    return new CommandTemplate(List.of(words.split(" ", -1)));
  }

  static Step wholeNode(String topology, Map<String, String> variables) {
    Node node = Topologies.named(topology);
    Inherited inherited = new Inherited(variables);
    List<VisibleGpus> gpus = List.of(VisibleGpus.among(node.gpus(), node.gpus(), inherited));
    return new Step(
        node, 1, node.cpus(), Allocation.whole(node).mems(), gpus, inherited, List.of());
  }

  static Survey survey(String topology) {
    return new Survey(wholeNode(topology, Map.of()), Options.ON, Options.NONE);
  }

  static Trial trial(Shape shape, int round, Outcome outcome, double seconds) {
    double figure = outcome == Outcome.OK ? seconds : Double.NaN;
    return new Trial(
        shape, round, outcome, seconds, figure, Efficiency.UNKNOWN, Losses.UNKNOWN, "", "", null);
  }
}
