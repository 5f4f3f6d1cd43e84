package jbind.account;

import static jbind.samples.Column.COUNTED;
import static jbind.samples.Column.MPI;
import static jbind.samples.Column.PRESENT;
import static jbind.samples.Column.RUN;
import static jbind.samples.Column.SPAN;
import static jbind.samples.Column.SPIN;

import jbind.samples.Events;
import jbind.samples.RankSamples;
import jbind.samples.Series;

/**
 * The events of useful time. A loop that waits has a fine IPC, so its counts must stay out.
 *
 * <p>An interval without waits counts as it is. The useful part of any other is taken to be like
 * those intervals, or like the moments without waits that the sampler probed.
 */
final class UsefulEvents {
  private static final double NO_WAITS = 0.005;
  private static final double FEW_WAITS = 0.1;

  /** Less than this of the useful time, or of probes, may not be typical. */
  private static final double TYPICAL_SHARE = 0.2;

  private static final double TYPICAL_PROBED_SECONDS = 0.005;

  private Events pure = Events.NONE;
  private Events mixed = Events.NONE;
  private Events probed = Events.NONE;
  private double mixedUsefulSeconds;

  void add(RankSamples rank) {
    probed = probed.plus(rank.probed());
    Series series = rank.series();
    boolean hasBegun = false;
    for (int row = 0; row < series.rows(); row++) {
      // Counting begins at the first sample.
      double cpu = Math.max(series.at(row, COUNTED), hasBegun ? 0 : series.at(row, RUN));
      double waiting = Math.min(cpu, waitingSeconds(rank, row, cpu));
      if (hasBegun && waiting <= NO_WAITS * cpu) {
        pure = pure.plus(Events.in(series, row));
      } else {
        mixed = mixed.plus(Events.in(series, row));
        mixedUsefulSeconds += cpu - waiting;
      }
      hasBegun |= series.at(row, COUNTED) > 0;
    }
  }

  private static double waitingSeconds(RankSamples rank, int row, double cpu) {
    Series series = rank.series();
    if (!rank.times().isTimed()) {
      return series.at(row, SPIN);
    }
    double outside = 1 - Shares.of(series.at(row, SPAN), series.at(row, PRESENT));
    return series.at(row, SPIN) + series.at(row, MPI) * (1 - rank.offCpuInMpi()) + cpu * outside;
  }

  /** Null if work and waits cannot be told apart. */
  Events total() {
    double useful = pure.seconds() + mixedUsefulSeconds;
    if (pure.seconds() >= TYPICAL_SHARE * useful) {
      return pure.over(useful);
    }
    if (mixedUsefulSeconds >= (1 - FEW_WAITS) * mixed.seconds()) {
      return pure.plus(mixed.over(mixedUsefulSeconds));
    }
    return probed.seconds() >= TYPICAL_PROBED_SECONDS
        ? pure.plus(probed.over(mixedUsefulSeconds))
        : null;
  }
}
