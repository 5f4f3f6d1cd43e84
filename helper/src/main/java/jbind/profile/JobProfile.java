package jbind.profile;

import jbind.account.Account;

/**
 * Where the time of one launch went.
 *
 * @param size the ranks of the launch
 * @param ranks how many of them the figures cover
 * @param timedRanks how many of those have a known MPI time
 * @param failedRanks those that did not end with status 0
 * @param killedRanks those of them that were killed with their parents; if there are any, the CPU
 *     time and the memory are null
 * @param ranksWithoutStatus those whose launcher alone knows how they ended
 * @param mpiElapsedSeconds the longest time from MPI_Init to MPI_Finalize; null if none is timed
 * @param untimedBecause null if all are timed
 * @param coresBusy CPU time over what the ranks' cores could have given, from 0 to 1
 * @param memoryBytes the most that one process held
 * @param lending null unless the ranks had the option lend
 * @param advice that of the first cause, or null
 * @param account null for the figures of a release that took no samples
 */
public record JobProfile(
    int size,
    int ranks,
    int timedRanks,
    int failedRanks,
    int killedRanks,
    int ranksWithoutStatus,
    int nodes,
    double elapsedSeconds,
    Double mpiElapsedSeconds,
    Efficiency efficiency,
    String untimedBecause,
    Slowest slowest,
    int cores,
    Double coresBusy,
    Double cpuSeconds,
    Long memoryBytes,
    Lending lending,
    String advice,
    Account account) {
  /**
   * The rank with the most useful time, or without MPI the one that ran longest.
   *
   * @param seconds that time
   */
  public record Slowest(int rank, String host, double seconds) {}

  /** Totals of core time. They differ only if some ranks are missing. */
  public record Lending(double lentSeconds, double borrowedSeconds) {}
}
