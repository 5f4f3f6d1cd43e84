package jbind.profile;

/**
 * The POP centre's figures, each from 0 to 1, or null where it is not known.
 *
 * @param loadBalance the ranks' mean useful time over the highest, and the product of the last two
 * @param communication the highest useful time over the elapsed time
 * @param parallel the product of those two
 * @param loadBalanceWithinNodes the highest mean of any node over the highest useful time
 * @param loadBalanceBetweenNodes the mean useful time over the highest mean of any node
 */
public record Efficiency(
    Double loadBalance,
    Double communication,
    Double parallel,
    Double loadBalanceWithinNodes,
    Double loadBalanceBetweenNodes) {
  public static final Efficiency UNKNOWN = new Efficiency(null, null, null, null, null);

  public boolean isKnown() {
    return loadBalance != null;
  }

  /** Takes seconds of useful time, and those from MPI_Init to MPI_Finalize. */
  static Efficiency of(double mean, double highestNodeMean, double highest, double elapsed) {
    if (!(elapsed > 0)) {
      return UNKNOWN;
    }
    return new Efficiency(
        share(mean, highest),
        share(highest, elapsed),
        share(mean, elapsed),
        share(highestNodeMean, highest),
        share(mean, highestNodeMean));
  }

  /** For the ranks of one node, which say nothing of the others. */
  public static Efficiency ofOneNode(double mean, double highest, double elapsed) {
    Efficiency all = of(mean, mean, highest, elapsed);
    return new Efficiency(all.loadBalance, all.communication, all.parallel, all.loadBalance, null);
  }

  /** Ranks that all did nothing useful are even. */
  static double share(double part, double whole) {
    return whole > 0 ? Math.round(10_000 * Math.min(1, part / whole)) / 10_000.0 : 1;
  }
}
