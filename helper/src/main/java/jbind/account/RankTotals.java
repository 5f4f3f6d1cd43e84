package jbind.account;

import jbind.samples.Column;
import jbind.samples.RankSamples;
import jbind.samples.Series;

/** What is kept of a rank once its samples are read, to say which ranks a cause lies with. */
final class RankTotals {
  final int rank;
  final NodeTotals node;
  final int cores;
  final int threads;
  final int processes;
  final long placedBytes;
  final long remoteBytes;
  final double readBytes;
  final double writtenBytes;
  final double storedBytes;
  final double reads;
  final double writes;
  final double faults;
  final double mpiFileSeconds;

  /** Its own seconds, before any wait is charged. */
  final Parts seconds = new Parts();

  /** Seconds, each weighted with the threads that wanted one core. */
  double demand;

  double piledSeconds;

  RankTotals(RankSamples samples, NodeTotals node) {
    this.node = node;
    rank = samples.times().rank();
    cores = samples.times().coreSet().size();
    threads = samples.threads();
    processes = samples.processes();
    placedBytes = samples.placedBytes();
    remoteBytes = samples.remoteBytes();
    Series series = samples.series();
    readBytes = series.total(Column.READ_BYTES);
    writtenBytes = series.total(Column.WRITTEN_BYTES);
    storedBytes = series.total(Column.STORED_BYTES);
    reads = series.total(Column.READS);
    writes = series.total(Column.WRITES);
    faults = series.total(Column.MAJOR_FAULTS);
    mpiFileSeconds = series.total(Column.MPI_FILES);
  }

  double threadsPerCore() {
    return demand / Math.max(1e-6, seconds.total());
  }

  /** The time that its own work took. */
  double workSeconds() {
    return seconds.of(Use.USEFUL) + seconds.of(Use.SERIAL);
  }
}
