package jbind.measure;

import java.util.DoubleSummaryStatistics;

/**
 * An event that was counted, or a metric that LIKWID derived.
 *
 * @param region the marker region; empty for the whole run
 */
public record Quantity(String region, String name, String unit, Merge merge) {
  static final double LARGEST = 1e100;

  /** How the values of several CPUs, or ranks, make one. */
  public enum Merge {
    SUM,
    MAXIMUM,
    MEAN,
    /** Counted for a whole socket: it adds up only if one rank counted each. */
    SHARED;

    double of(DoubleSummaryStatistics values) {
      return switch (this) {
        case SUM, SHARED -> values.getSum();
        case MAXIMUM -> values.getMax();
        case MEAN -> values.getAverage();
      };
    }
  }

  /** A large report looks a quantity up for every value, and a record's own methods are slow. */
  @Override
  public int hashCode() {
    return 31 * region.hashCode() + name.hashCode();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Quantity that
        && name.equals(that.name)
        && region.equals(that.region)
        && unit.equals(that.unit)
        && merge == that.merge;
  }

  /** Unique within a report. */
  public String key() {
    return region.isEmpty() ? name : region + "/" + name;
  }

  /** NaN, which stands for missing, unless the text is a plain finite number. */
  static double number(String text) {
    String number = text.strip().replace(',', '.');
    if (number.isEmpty() || !Character.isDigit(number.charAt(number.length() - 1))) {
      return Double.NaN;
    }
    try {
      double value = Double.parseDouble(number);
      return Math.abs(value) < LARGEST ? value : Double.NaN;
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
