package jbind.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jbind.tune.Trial.Outcome;

/** What the exploring trials suggest: which shapes lead, and which untried one may beat them. */
final class Prospects {
  private static final int LEADERS = 3;

  /** A shape that is this many times worse than the best is no leader. */
  private static final double CLOSE = 1.10;

  /** How much worse than this a shape is says little about the good ones. */
  private static final double HOPELESS = 2;

  /** A shape that was stopped is taken to have needed this many times as long. */
  private static final double UNFINISHED = 1.1;

  /** An untried shape gets the benefit of this many standard deviations. */
  private static final double HOPE = 3;

  private static final double WORTH_A_TRIAL = Math.log(1.01);

  /** The forecast's work grows with the cube of this. */
  private static final int MOST_MEASURED = 200;

  private final Map<Shape, Candidate> candidates;
  private final Ranking explored;
  private final List<Standing> able;
  private final Forecast forecast;
  private final Map<Shape, Double> expected = new HashMap<>();

  /** The candidates are in their order of likelihood. */
  Prospects(Map<Shape, Candidate> candidates, Ranking explored, Objective objective) {
    this.candidates = candidates;
    this.explored = explored;
    List<Standing> measured =
        explored.standings().stream()
            .filter(standing -> !standing.shape().isOff() && !hasFailed(standing))
            .limit(MOST_MEASURED)
            .toList();
    able = measured.stream().filter(Standing::canWin).toList();
    double[] costs = measured.stream().mapToDouble(s -> objective.cost(figure(s))).toArray();
    for (int i = 0; i < costs.length; i++) {
      costs[i] = Math.min(costs[i], costs[0] + Math.log(HOPELESS));
    }
    forecast = new Forecast(measured.stream().map(s -> candidates.get(s.shape())).toList(), costs);
  }

  private static boolean hasFailed(Standing standing) {
    return standing.setback().filter(trial -> trial.outcome() != Outcome.BEATEN).isPresent();
  }

  private static double figure(Standing standing) {
    return standing.setback().map(trial -> UNFINISHED * trial.seconds()).orElse(standing.figure());
  }

  /** The shape with the best trial, and those that look best beside the shapes like them. */
  List<Standing> leaders() {
    Set<Standing> leaders = new LinkedHashSet<>(able.subList(0, Math.min(1, able.size())));
    able.stream()
        .filter(standing -> explored.gain(able.get(0), standing).ratio() <= CLOSE)
        .sorted(Comparator.comparingDouble(this::expected))
        .forEach(leaders::add);
    return leaders.stream().limit(LEADERS).toList();
  }

  private double expected(Standing standing) {
    return expected.computeIfAbsent(
        standing.shape(), shape -> forecast.of(candidates.get(shape)).cost());
  }

  /**
   * Every plain shape is tried, since a program may favour a number of ranks for its own reasons.
   */
  Optional<Shape> untried(boolean evenUnpromising) {
    Set<Shape> tried =
        explored.standings().stream().map(Standing::shape).collect(Collectors.toSet());
    List<Candidate> rest =
        candidates.values().stream().filter(each -> !tried.contains(each.shape())).toList();
    return rest.stream()
        .filter(Candidate::plain)
        .findFirst()
        .or(() -> mostPromising(rest))
        .or(() -> rest.stream().filter(each -> evenUnpromising).findFirst())
        .map(Candidate::shape);
  }

  private Optional<Candidate> mostPromising(List<Candidate> rest) {
    Set<Object> failing = failing();
    Optional<Candidate> best = Optional.empty();
    double toBeat = able.stream().mapToDouble(this::expected).min().orElse(Double.NaN);
    toBeat -= WORTH_A_TRIAL;
    for (Candidate candidate : rest) {
      Forecast.Estimate estimate = forecast.of(candidate);
      double hope = estimate.cost() - HOPE * estimate.doubt();
      if (hope < toBeat && features(candidate).stream().noneMatch(failing::contains)) {
        best = Optional.of(candidate);
        toBeat = hope;
      }
    }
    return best;
  }

  /** The numbers of ranks and the traits that have only ever failed. */
  private Set<Object> failing() {
    Set<Object> failed = new LinkedHashSet<>();
    Set<Object> ran = new LinkedHashSet<>();
    for (Standing standing : explored.standings()) {
      if (!standing.shape().isOff()) {
        (hasFailed(standing) ? failed : ran).addAll(features(candidates.get(standing.shape())));
      }
    }
    failed.removeAll(ran);
    return failed;
  }

  private static List<Object> features(Candidate candidate) {
    List<Object> features = new ArrayList<>(candidate.traits());
    features.add(candidate.shape().ranks());
    return features;
  }
}
