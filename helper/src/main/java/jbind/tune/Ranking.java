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
  private final List<Standing> standings = new ArrayList<>();

  /** Rounds before the last exploring trial had other finalists, so only their setbacks count. */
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
          Optional<Trial> setback = all.stream().filter(t -> !t.isOk()).findFirst();
          if (setback.isPresent() || !counted.isEmpty()) {
            standings.add(new Standing(shape, counted, objective.figure(cost), setback));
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
    Optional<Standing> anchor =
        standings.stream()
            .filter(Standing::isFinalist)
            .max(Comparator.comparingInt(standing -> standing.counted().size()));
    standings.replaceAll(
        standing ->
            standing.isFinalist()
                ? new Standing(
                    standing.shape(),
                    standing.counted(),
                    objective.figure(
                        objective.cost(anchor.orElseThrow().figure())
                            + Math.log(gain(anchor.orElseThrow(), standing).ratio())),
                    standing.setback())
                : standing);
    // As floats, figures that differ only by rounding are equal, and the earlier shape leads.
    standings.sort(
        Comparator.comparing((Standing s) -> s.setback().map(Trial::outcome).orElse(Outcome.OK))
            .thenComparingDouble(standing -> (float) standing.figure() * sign()));
    // One lucky run must not beat a shape that has proved itself.
    Optional<Standing> winner = standings.stream().filter(Standing::isFinalist).findFirst();
    winner.ifPresent(standings::remove);
    winner.ifPresent(standing -> standings.add(0, standing));
  }

  private int sign() {
    return objective.higherIsBetter() ? -1 : 1;
  }

  private double cost(Trial trial) {
    return objective.cost(trial.figure());
  }

  public List<Standing> standings() {
    return standings;
  }

  public Optional<Standing> best() {
    return standings.stream().filter(Standing::canWin).findFirst();
  }

  public Optional<Standing> of(Shape shape) {
    return standings.stream().filter(standing -> standing.shape().equals(shape)).findFirst();
  }

  /** Both must be able to win. */
  public Gain gain(Standing winner, Standing other) {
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
  public String loss(Standing standing) {
    return standing.canWin()
        ? standing
            .efficiency()
            .lossAgainst(
                best().orElseThrow().efficiency(), 1 / gain(best().orElseThrow(), standing).ratio())
        : "";
  }
}
