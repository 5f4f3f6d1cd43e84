package jbind.measure;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.measure.Quantity.Merge;

/** Measured ranks, and each quantity over all of them. */
public record Report(List<Row> rows, List<Summary> summaries, List<String> warnings) {
  /**
   * Over the ranks that have a value; null where none has.
   *
   * @param imbalance the highest value over the mean: 1 is even
   * @param missing how many ranks have none
   */
  public record Summary(
      Quantity quantity,
      Double total,
      Double mean,
      Double min,
      Double max,
      Double imbalance,
      int missing) {}

  static Report of(List<Row> rows, List<String> problems) {
    Map<Quantity, DoubleSummaryStatistics> values = new LinkedHashMap<>();
    for (Row row : rows) {
      for (Quantity quantity : row.values().keySet()) {
        DoubleSummaryStatistics ranks =
            values.computeIfAbsent(quantity, key -> new DoubleSummaryStatistics());
        Optional.ofNullable(row.value(quantity)).ifPresent(ranks::accept);
      }
    }
    List<Summary> summaries = new ArrayList<>();
    values.forEach((quantity, ranks) -> summaries.add(summary(quantity, ranks, rows.size())));
    List<String> warnings = new ArrayList<>(problems);
    if (summaries.stream().anyMatch(summary -> summary.total() == null && summary.mean() != null)) {
      warnings.add(
          "socket-wide counters have no total, as ranks on one socket count the same events");
    }
    return new Report(List.copyOf(rows), summaries, warnings);
  }

  private static Summary summary(Quantity quantity, DoubleSummaryStatistics ranks, int rows) {
    if (ranks.getCount() == 0) {
      return new Summary(quantity, null, null, null, null, null, rows);
    }
    boolean overlaps = quantity.merge() == Merge.SHARED && ranks.getCount() > 1;
    return new Summary(
        quantity,
        overlaps ? null : quantity.merge().of(ranks),
        ranks.getAverage(),
        ranks.getMin(),
        ranks.getMax(),
        ranks.getAverage() > 1e-100 ? ranks.getMax() / ranks.getAverage() : null,
        rows - (int) ranks.getCount());
  }
}
