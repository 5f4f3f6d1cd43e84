package jbind.tune;

import java.util.List;
import java.util.Optional;
import jbind.profile.Efficiency;

/**
 * What the trials say of one shape.
 *
 * @param counted the trials that its figure comes from: those of the rounds, if it has any
 * @param figure their geometric mean, or NaN if there are none
 * @param disqualifier a trial that rules the shape out
 */
public record ShapeResult(
    Shape shape, List<Trial> counted, double figure, Optional<Trial> disqualifier) {
  public boolean canWin() {
    return disqualifier.isEmpty();
  }

  public boolean isFinalist() {
    return canWin() && counted.get(0).round() > 0;
  }

  public Efficiency efficiency() {
    return Efficiencies.mean(counted);
  }

  public Losses losses() {
    return Losses.mean(counted);
  }

  double seconds() {
    return counted.stream().mapToDouble(Trial::seconds).average().orElse(Double.NaN);
  }

  Optional<Trial> inRound(int round) {
    return counted.stream().filter(trial -> trial.round() == round).findFirst();
  }
}
