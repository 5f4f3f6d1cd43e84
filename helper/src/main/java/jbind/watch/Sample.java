package jbind.watch;

import java.util.List;

/**
 * The bound ranks of a node at one moment. The names are those of {@code jbind watch}'s JSON.
 *
 * @param balance the ranks' mean CPU use over the highest; null while all are idle
 */
public record Sample(String time, Double balance, List<RankSample> ranks) {
  /**
   * Rates are null at a rank's first sample, and memory until its turn to be read.
   *
   * @param cpus those that it was bound to
   * @param mask those that its threads may use now
   * @param cpuPercent 100 for each busy CPU
   */
  public record RankSample(
      String job,
      int rank,
      int pid,
      String command,
      String cpus,
      String mask,
      int cpuCount,
      Double cpuPercent,
      int processes,
      int threads,
      int runnable,
      Double involuntarySwitchesPerSecond,
      Long memoryBytes,
      Long remoteMemoryBytes,
      boolean oversubscribed,
      boolean maskShrunk,
      List<String> warnings) {}
}
