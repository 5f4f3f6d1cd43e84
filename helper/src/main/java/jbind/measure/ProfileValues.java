package jbind.measure;

import java.util.LinkedHashMap;
import java.util.Map;
import jbind.measure.Quantity.Merge;
import jbind.samples.RankTimes;

/** A profiled rank's times as the values of a report. */
public final class ProfileValues {
  public static final Quantity ELAPSED = new Quantity("", "elapsed", "s", Merge.MAXIMUM);
  public static final Quantity USEFUL = new Quantity("", "useful", "s", Merge.SUM);
  public static final Quantity MPI = new Quantity("", "mpi", "s", Merge.SUM);
  public static final Quantity CPU = new Quantity("", "cpu", "s", Merge.SUM);
  public static final Quantity MEMORY = new Quantity("", "memory", "MiB", Merge.SUM);
  private static final Quantity LENT = new Quantity("", "lent", "s", Merge.SUM);
  private static final Quantity BORROWED = new Quantity("", "borrowed", "s", Merge.SUM);

  private ProfileValues() {}

  static Map<Quantity, Double> of(RankTimes times) {
    Map<Quantity, Double> values = new LinkedHashMap<>();
    values.put(ELAPSED, times.elapsedNs() / 1e9);
    values.put(USEFUL, times.usefulSeconds());
    values.put(MPI, times.mpiSeconds());
    values.put(CPU, times.cpuNs() / 1e9);
    values.put(MEMORY, times.memoryBytes() / (double) (1 << 20));
    if (times.lends()) {
      values.put(LENT, times.lentNs() / 1e9);
      values.put(BORROWED, times.borrowedNs() / 1e9);
    }
    return values;
  }
}
