package jbind.account;

import static jbind.samples.Column.ALL_ASLEEP;
import static jbind.samples.Column.ALL_ON_DISK;
import static jbind.samples.Column.BUSIEST;
import static jbind.samples.Column.ONE_RUNNING;
import static jbind.samples.Column.PRESENT;
import static jbind.samples.Column.RUN;
import static jbind.samples.Column.SEEN;
import static jbind.samples.Column.SPAN;
import static jbind.samples.Column.STORED_BYTES;

import jbind.samples.Column;
import jbind.samples.RankSamples;
import jbind.samples.Series;

/**
 * What the kernel counted for one rank, for each second of an interval. A process takes its counts
 * with it, so the time after the last sample is taken to be like that before it.
 */
final class Activity {
  /** With less, the kernel's ticks would decide the figures. */
  private static final double LEAST_SEEN_SECONDS = 0.02;

  private static final double ALWAYS_GUESSED_SECONDS = 0.3;
  private static final double NOTABLE_BYTES_PER_SECOND = 100_000;

  /** How much of one interval the states of the whole run count for. */
  private static final double WEIGHT_OF_THE_RUN = 0.1;

  final RankSamples rank;

  /** Shares of the samples of the whole run. */
  final double allBlocked;

  final double oneRunning;

  private final Series series;
  private final boolean kernelTells;
  private final double diskShareOfRun;
  private final double diskShareWhileStoring;
  private final double unseenCpus;
  private double seenSeconds;

  /** The row that stands for the present one, or -1 if only the CPU time is known. */
  private int row = -1;

  Activity(RankSamples rank, boolean kernelTells) {
    this.rank = rank;
    this.kernelTells = kernelTells;
    series = rank.series();
    double seen = kernelTells ? series.total(SEEN) : 0;
    double blocked = series.total(ALL_ON_DISK) + series.total(ALL_ASLEEP);
    allBlocked = Shares.of(blocked, seen);
    oneRunning = Shares.of(series.total(ONE_RUNNING), seen);
    diskShareOfRun = Shares.of(series.total(ALL_ON_DISK), blocked);
    diskShareWhileStoring = diskShareWhileStoring();
    double unseenCpu = rank.times().cpuNs() / 1e9 - (kernelTells ? series.total(RUN) : 0);
    unseenCpus = Math.max(0, unseenCpu) / Math.max(1e-6, rank.times().elapsedNs() / 1e9 - seen);
  }

  private boolean stores(int some) {
    return series.at(some, STORED_BYTES) > NOTABLE_BYTES_PER_SECOND * series.at(some, SEEN);
  }

  /**
   * A short wait for a disk is over by the time that the sampler looks, since it took that thread's
   * core. So while bytes go to or from storage, only the sleep that was seen counts as sleep.
   */
  private double diskShareWhileStoring() {
    double blocked = 0;
    double asleep = 0;
    for (int some = 0; some < series.rows(); some++) {
      boolean hasStarted = series.at(some, SPAN) >= 0.99 * series.at(some, PRESENT);
      if (stores(some) && (hasStarted || !rank.times().isTimed())) {
        blocked += series.at(some, SEEN) - series.at(some, BUSIEST);
        asleep += series.at(some, ALL_ASLEEP);
      }
    }
    return Shares.of(blocked - asleep, blocked);
  }

  /** Call this for each row in turn. */
  void moveTo(int next) {
    double present = series.at(next, PRESENT);
    double seen = series.at(next, SEEN);
    seenSeconds += seen;
    if (present - seen > ALWAYS_GUESSED_SECONDS + seenSeconds * 3 / 4 || !kernelTells) {
      row = -1;
    } else if (seen >= LEAST_SEEN_SECONDS) {
      row = next;
    }
  }

  /** If not, only the CPU time is known, and not why there was no more. */
  boolean isSeen() {
    return row >= 0;
  }

  double rate(Column column) {
    if (!isSeen()) {
      return column == RUN ? unseenCpus : 0;
    }
    return series.at(row, column) / series.at(row, SEEN);
  }

  /** Of the time in which no thread ran, the share in which one waited for a disk. */
  double diskShare() {
    double seen =
        (rate(ALL_ON_DISK) + WEIGHT_OF_THE_RUN * diskShareOfRun)
            / (rate(ALL_ON_DISK) + rate(ALL_ASLEEP) + WEIGHT_OF_THE_RUN);
    return stores(row) ? Math.max(seen, diskShareWhileStoring) : seen;
  }
}
