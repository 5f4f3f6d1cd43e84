package jbind.measure;

import java.util.Map;

/**
 * One rank of a report, or one worker of a rank.
 *
 * @param worker its number in a pool or a nested {@code jbind run}; null for the rank itself
 * @param status {@code ok}, {@code exit N}, {@code signal N}, {@code ended}, {@code unfinished} or
 *     {@code no data}
 * @param place null unless the rank was profiled
 * @param values NaN where an event was asked for but has no value
 */
public record Row(
    String launch,
    int rank,
    Integer worker,
    String host,
    String cpus,
    String status,
    Place place,
    Map<Quantity, Double> values) {
  static final String OK = "ok";
  static final String ENDED = "ended";
  static final String UNFINISHED = "unfinished";
  static final String NO_DATA = "no data";

  /** Null if it is missing. */
  public Double value(Quantity quantity) {
    Double value = values.get(quantity);
    return value == null || value.isNaN() ? null : value;
  }
}
