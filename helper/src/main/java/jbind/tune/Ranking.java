package jbind.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.tune.Trial.Outcome;

/**
 * The shapes that were tried, the best first.
 *
 * <p>A shape becomes a finalist partly by a lucky run, and the first runs meet cold caches. So
 * finalists are judged only by the rounds, in which they take turns.
 */
public final class Ranking {
  private final Objective objective;
  private final List<ShapeResult> results = new ArrayList<>();

  /** Rounds before the last exploring trial had other finalists, so only their failures count. */
  Ranking(List<Trial> trials, Objective objective) {
    this.objective = objective;
    List<Trial> ended = trials.stream().filter(t -> t.outcome() != Outcome.INTERRUPTED).toList();
    List<Trial> rounds = ended.subList(startOfRounds(ended), ended.size());
    // A first round that is cut short would favour whichever shape happened to run in it.
    boolean roundsCount = rounds.stream().anyMatch(trial -> trial.round() > 1);
    Map<Shape, List<Trial>> byShape = new LinkedHashMap<>();
    ended.forEach(t -> byShape.computeIfAbsent(t.shape(), shape -> new ArrayList<>()).add(t));
    byShape.forEach(
        (shape, all) -> {
          List<Trial> turns =
              rounds.stream()
                  .filter(t -> t.shape().equals(shape) && t.isOk() && roundsCount)
                  .toList();
          List<Trial> counted =
              turns.isEmpty()
                  ? all.stream().filter(t -> t.isOk() && t.round() == 0).toList()
                  : turns;
          double cost = counted.stream().mapToDouble(this::cost).average().orElse(Double.NaN);
          Optional<Trial> disqualifier = all.stream().filter(t -> !t.isOk()).findFirst();
          if (disqualifier.isPresent() || !counted.isEmpty()) {
            results.add(new ShapeResult(shape, counted, objective.figure(cost), disqualifier));
          }
        });
    sort();
  }

  /** The place after the last exploring trial. */
  static int startOfRounds(List<Trial> trials) {
    int first = trials.size();
    while (first > 0 && trials.get(first - 1).round() > 0) {
      first--;
    }
    return first;
  }

  /** Finalists are compared within rounds, through the one that has the most, so drift cancels. */
  private void sort() {
    Optional<ShapeResult> reference =
        results.stream()
            .filter(ShapeResult::isFinalist)
            .max(Comparator.comparingInt(result -> result.counted().size()));
    results.replaceAll(
        result ->
            result.isFinalist()
                ? new ShapeResult(
                    result.shape(),
                    result.counted(),
                    objective.figure(
                        objective.cost(reference.orElseThrow().figure())
                            + Math.log(gain(reference.orElseThrow(), result).ratio())),
                    result.disqualifier())
                : result);
    // As floats, figures that differ only by rounding are equal, and the earlier shape leads.
    results.sort(
        Comparator.comparing(
                (ShapeResult s) -> s.disqualifier().map(Trial::outcome).orElse(Outcome.OK))
            .thenComparingDouble(result -> (float) result.figure() * sign()));
    // One lucky run must not beat a shape that was repeated.
    Optional<ShapeResult> winner = results.stream().filter(ShapeResult::isFinalist).findFirst();
    winner.ifPresent(results::remove);
    winner.ifPresent(result -> results.add(0, result));
  }

  private int sign() {
    return objective.higherIsBetter() ? -1 : 1;
  }

  private double cost(Trial trial) {
    return objective.cost(trial.figure());
  }

  public List<ShapeResult> results() {
    return results;
  }

  public Optional<ShapeResult> best() {
    return results.stream().filter(ShapeResult::canWin).findFirst();
  }

  public Optional<ShapeResult> of(Shape shape) {
    return results.stream().filter(result -> result.shape().equals(shape)).findFirst();
  }

  /** Both must be able to win. */
  public Gain gain(ShapeResult winner, ShapeResult other) {
    List<Double> differences = new ArrayList<>();
    for (Trial trial : winner.isFinalist() ? winner.counted() : List.<Trial>of()) {
      other.inRound(trial.round()).ifPresent(met -> differences.add(cost(met) - cost(trial)));
    }
    return Gain.of(
        differences.isEmpty()
            ? List.of(objective.cost(other.figure()) - objective.cost(winner.figure()))
            : differences);
  }

  /** Why the shape lost, if the profiles tell. */
  public String loss(ShapeResult result) {
    return result.canWin() && !objective.isEnergy()
        ? result
            .losses()
            .beyond(best().orElseThrow().losses(), 1 / gain(best().orElseThrow(), result).ratio())
        : "";
  }
}
