package jbind.samples;

/** The hardware events of so many seconds of CPU time. One that the processor lacks stays 0. */
public record Events(double seconds, double instructions, double cycles, double cacheMisses) {
  public static final Events NONE = new Events(0, 0, 0, 0);

  public static Events in(Series series, int row) {
    return new Events(
        series.at(row, Column.COUNTED),
        series.at(row, Column.INSTRUCTIONS),
        series.at(row, Column.CYCLES),
        series.at(row, Column.CACHE_MISSES));
  }

  public Events plus(Events more) {
    return new Events(
        seconds + more.seconds,
        instructions + more.instructions,
        cycles + more.cycles,
        cacheMisses + more.cacheMisses);
  }

  /** What so many seconds of the same work would count. */
  public Events over(double others) {
    double factor = seconds > 0 ? others / seconds : 0;
    return new Events(others, factor * instructions, factor * cycles, factor * cacheMisses);
  }
}
