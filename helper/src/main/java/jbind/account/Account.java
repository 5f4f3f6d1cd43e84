package jbind.account;

import java.util.List;
import java.util.Map;

/**
 * Where a launch's core time went.
 *
 * @param cores those that the launch held
 * @param shares of each use by its word, adding up to 1; null for one that could not be measured
 * @param causes those worth acting on, the largest first
 * @param blamed the nodes that held up the others, or lost their cores
 * @param unknown the causes that could not be judged
 * @param unknownBecause null unless a user should be told why
 * @param nodeMemoryBytes the most that one node's processes held together; null if not known
 */
public record Account(
    int cores,
    Map<String, Double> shares,
    List<Cause> causes,
    List<String> blamed,
    List<String> unknown,
    String unknownBecause,
    Long nodeMemoryBytes,
    Hardware hardware,
    double seconds) {
  public boolean keepsGpusBusy() {
    return new GpuCauses(hardware.gpus()).load.isBusy();
  }

  public double useful() {
    return shares.get(Use.USEFUL.word());
  }
}
