package jbind.tune;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import jbind.binding.Binding;
import jbind.options.Options;
import jbind.protocol.Survey;
import jbind.tune.Search.Order;
import jbind.tune.Trial.Outcome;
import org.junit.jupiter.api.Test;

/**
 * The search on large nodes, against {@link ModelProgram}s. Each time has 2% of noise, one in
 * twenty is up to 25% longer, the first meets cold caches, and the machine's speed wanders.
 */
class SimulationTest {
  private static final int RUNS = Integer.getInteger("runs", 200);
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);

  /** A time of NaN is a failure, after two seconds. */
  private static Verdict simulate(
      List<Candidate> candidates, ToDoubleFunction<Shape> truth, double budget, long seed) {
    Random noise = new Random(~seed * 7919);
    Allowance time = new Allowance(budget, Samples.NO_LIMIT);
    Search search = new Search(candidates, Objective.ELAPSED, time, 5, false);
    List<Trial> trials = new ArrayList<>();
    double left = budget;
    double drift = 0;
    for (Optional<Order> next = search.next(trials, left);
        next.isPresent() && left > 0;
        next = search.next(trials, left)) {
      Order order = next.get();
      drift += 0.002 * noise.nextGaussian();
      double seconds =
          truth.applyAsDouble(order.shape())
              * Math.exp(drift + 0.02 * noise.nextGaussian())
              * (noise.nextInt(20) == 0 ? noise.nextDouble(1, 1.25) : 1)
              * (trials.isEmpty() ? 1.1 : 1);
      double limit = Math.min(left, order.limit());
      Outcome late = limit < order.limit() ? Outcome.INTERRUPTED : order.ifLate();
      Trial trial =
          Double.isNaN(seconds)
              ? Samples.trial(order.shape(), order.round(), Outcome.FAILED, 2)
              : Samples.trial(
                  order.shape(),
                  order.round(),
                  seconds > limit ? late : Outcome.OK,
                  Math.min(seconds, limit));
      trials.add(trial);
      left -= trial.seconds();
    }
    Ranking ranking = new Ranking(trials, Objective.ELAPSED);
    return new Verdict(
        Samples.SUBJECT,
        trials,
        ranking,
        search.baselines(),
        candidates.size(),
        Path.of(""),
        Verdict.End.DONE);
  }

  /** The nodes are judged together, since one node's few runs would leave too much to chance. */
  @Test
  void comesWithinThreePercentInNineRunsOfTenAtAThirdOfTheCost() {
    List<String> nodes = List.of("cpu", "mi250x", "package:2 numa:4 l3:3 core:8 pu:2");
    int near = nodes.stream().mapToInt(SimulationTest::runsThatComeNear).sum();
    assertTrue(near >= 0.9 * RUNS * nodes.size(), near + " runs came near");
  }

  private static int runsThatComeNear(String topology) {
    Survey survey = Samples.survey(topology);
    List<Candidate> candidates = Candidates.of(survey, Samples.COMMAND, Samples.NO_WISHES);
    Map<Shape, Binding> plans = new HashMap<>();
    for (Candidate candidate : candidates) {
      Shape shape = candidate.shape();
      plans.put(
          shape,
          new Binding(survey.step().withRanks(shape.ranks()), Options.parse(shape.options())));
    }
    int cores = survey.step().node().cores().size();
    int gpus = survey.step().node().gpus().size();
    int near = 0;
    int defaultIsNear = 0;
    double share = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
      ModelProgram program = new ModelProgram(seed);
      Map<Shape, Double> truth = new HashMap<>();
      plans.forEach(
          (shape, plan) ->
              truth.put(
                  shape,
                  program.failsWith(shape.ranks())
                      ? Double.NaN
                      : program.seconds(plan.ranks(), plan.options(), cores, gpus)
                          * (shape.isOff() ? 1.15 : 1)));
      double best = truth.values().stream().min(Double::compare).orElseThrow();
      double all = truth.values().stream().mapToDouble(time -> time.isNaN() ? 2 : time).sum();
      Verdict verdict = simulate(candidates, truth::get, all / 3, seed);
      near +=
          verdict.best().filter(won -> truth.get(won.shape()) <= 1.03 * best).isPresent() ? 1 : 0;
      defaultIsNear += truth.get(candidates.get(0).shape()) <= 1.03 * best ? 1 : 0;
      share += verdict.trials().stream().mapToDouble(Trial::seconds).sum() / all;
    }
    String found =
        "%s, %d shapes: within 3%% in %d of %d runs, at %.2f of the cost; the default is in %d"
            .formatted(topology, candidates.size(), near, RUNS, share / RUNS, defaultIsNear);
    System.out.println(found);
    assertTrue(share / RUNS <= 1.0 / 3 && defaultIsNear < RUNS / 4, found);
    return near;
  }

  @Test
  void whereAllShapesAreEqualItSeldomClaimsAGain() {
    List<Candidate> candidates =
        Candidates.of(Samples.survey("package:2 core:4 pu:2"), Samples.COMMAND, Samples.NO_WISHES);
    int claims = 0;
    int winners = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
      Verdict verdict = simulate(candidates, shape -> 60, Samples.NO_LIMIT, seed);
      claims +=
          verdict.gainOver(candidates.get(0).shape()).filter(Gain::isClear).isPresent() ? 1 : 0;
      winners += verdict.isClear() ? 1 : 0;
    }
    System.out.println(claims + " gains claimed, and " + winners + " winners, in " + RUNS);
    assertTrue(claims <= RUNS / 20 && winners <= RUNS / 50);
  }
}
