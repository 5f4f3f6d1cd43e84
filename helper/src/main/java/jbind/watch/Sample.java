package jbind.watch;

import java.util.List;
import java.util.Map;
import jbind.account.Account;
import jbind.profile.Efficiency;

/**
 * The bound ranks of a node at one moment. The names are those of {@code jbind watch}'s JSON.
 *
 * @param balance the ranks' mean CPU use over the highest; null while all are idle
 * @param efficiency that of this node's profiled ranks since the last sample, if of one launch
 * @param accounts of the last seconds on this node, for each profiled launch
 */
public record Sample(
    String time,
    Double balance,
    Efficiency efficiency,
    List<RankSample> ranks,
    Map<String, Account> accounts) {
  /**
   * Rates are null at a rank's first sample, and memory until its turn to be read.
   *
   * @param cpus those that it was bound to
   * @param mask those that its threads may use now
   * @param cpuPercent 100 for each busy CPU
   * @param launch null unless the rank is profiled
   * @param mpiPercent since the last sample; null unless its MPI time is known
   * @param usefulSeconds since MPI_Init, as is the next
   * @param lentSeconds core time since MPI_Init, as is the next; null without the option lend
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
      String launch,
      Double mpiPercent,
      Double usefulSeconds,
      Double mpiSeconds,
      Double lentSeconds,
      Double borrowedSeconds,
      List<String> warnings) {}
}
