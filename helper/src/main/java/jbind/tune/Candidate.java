package jbind.tune;

import java.util.List;

/**
 * A shape, and where it lies among the others.
 *
 * @param step the place of its number of ranks, in ascending order
 * @param settings its choice for each option that is varied, where 0 changes nothing
 */
public record Candidate(Shape shape, int step, List<Integer> settings) {
  int changes() {
    return (int) settings.stream().filter(setting -> setting != 0).count();
  }

  /** Whether the two differ by one option, or by one step in the number of ranks. */
  boolean isBeside(Candidate other) {
    int distance = Math.abs(step - other.step);
    for (int i = 0; i < settings.size(); i++) {
      distance += settings.get(i).equals(other.settings.get(i)) ? 0 : 1;
    }
    return distance == 1;
  }
}
