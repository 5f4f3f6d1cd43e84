package jbind.samples;

import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.rank.Doubt;

/**
 * A profiled rank's raw figures, as rank/figures.c writes them.
 *
 * @param cores those that the rank started on, each by its first CPU
 * @param killed whether its end was not seen; its CPU time and memory are then unknown
 * @param statusUnknown whether its end was seen, but not its status
 * @param doubts the bits of {@link Doubt}
 * @param spanNs from MPI_Init to MPI_Finalize; 0 if no MPI was seen
 * @param memoryBytes the most that one of its processes held
 * @param lends whether it took part in lending; the two figures after it are core time
 */
public record RankTimes(
    int rank,
    int size,
    String host,
    String cores,
    boolean failed,
    boolean killed,
    boolean statusUnknown,
    int doubts,
    long elapsedNs,
    long spanNs,
    long mpiNs,
    long cpuNs,
    long memoryBytes,
    boolean lends,
    long lentNs,
    long borrowedNs) {
  private static final int MOST_RANKS = 1 << 24;

  /** Empty if the line is damaged, as when its writer was killed. */
  public static Optional<RankTimes> read(String line) {
    try {
      return Optional.of(of(new FlatJson(line)));
    } catch (IllegalArgumentException | BadInputException e) {
      return Optional.empty();
    }
  }

  static RankTimes of(FlatJson json) {
    RankTimes times =
        new RankTimes(
            json.smallNumber("rank"),
            json.smallNumber("size"),
            json.text("host"),
            json.text("cores"),
            json.flag("failed"),
            json.flag("killed"),
            json.flag("status_unknown"),
            json.smallNumber("doubts"),
            json.number("elapsed_ns"),
            json.number("span_ns"),
            json.number("mpi_ns"),
            json.number("cpu_ns"),
            json.number("memory_bytes"),
            json.flag("lends"),
            json.number("lent_ns"),
            json.number("borrowed_ns"));
    FlatJson.require(times.isWhole());
    return times;
  }

  private boolean isWhole() {
    return coreSet().size() <= Limits.IDS
        && rank >= 0
        && rank < size
        && size <= MOST_RANKS
        && elapsedNs > 0
        && (spanNs | mpiNs | cpuNs | memoryBytes | lentNs | borrowedNs) >= 0;
  }

  public IdSet coreSet() {
    return IdSet.parse("a rank's cores", cores);
  }

  public boolean isTimed() {
    return spanNs > 0 && doubts == 0;
  }

  /** NaN unless the rank is timed. */
  public double mpiSeconds() {
    return isTimed() ? Math.min(mpiNs, spanNs) / 1e9 : Double.NaN;
  }

  /** NaN unless the rank is timed. */
  public double usefulSeconds() {
    return isTimed() ? Math.max(0, spanNs - mpiNs) / 1e9 : Double.NaN;
  }
}
