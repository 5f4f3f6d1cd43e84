package jbind.measure;

import java.util.DoubleSummaryStatistics;

/**
 * An event that was counted, or a metric that LIKWID derived.
 *
 * @param region the marker region; empty for the whole run
 */
public record Quantity(String region, String name, String unit, Merge merge) {
  /** How the values of several CPUs, or ranks, make one. */
  public enum Merge {
    SUM,
    MAXIMUM,
    MEAN,
    /** Counted for a whole socket, which ranks may share: it adds up over one rank's CPUs only. */
    SHARED;

    double of(DoubleSummaryStatistics values) {
      return switch (this) {
        case SUM, SHARED -> values.getSum();
        case MAXIMUM -> values.getMax();
        case MEAN -> values.getAverage();
      };
    }
  }

  /** Unique within a report. */
  public String key() {
    return region.isEmpty() ? name : region + "/" + name;
  }

  /** NaN, which stands for missing, unless the text is a plain finite number. */
  static double number(String text) {
    String number = text.strip().replace(',', '.');
    double value =
        number.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")
            ? Double.parseDouble(number)
            : Double.NaN;
    return Math.abs(value) < 1e100 ? value : Double.NaN;
  }
}
