package jbind.measure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jbind.measure.Quantity.Merge;
import jbind.measure.Report.Summary;

/** Sums up each quantity as the rows are read. */
final class Totals {
  private final ValueStore store = new ValueStore();
  private final List<DoubleSummaryStatistics> columns = new ArrayList<>();
  private final Map<String, Double> leastCounted = new HashMap<>();

  /** Each socket or cache whose counters a rank wanted, and those that some rank got. */
  private final Set<String> wantedParts = new HashSet<>();

  private final Set<String> countedParts = new HashSet<>();
  private int owners;
  private boolean someLeftParts;

  /** Returns the same values in less memory. */
  Map<Quantity, Double> add(Map<Quantity, Double> values) throws IOException {
    values.forEach(
        (quantity, value) -> {
          int column = store.columnOf(quantity);
          if (column == columns.size()) {
            columns.add(new DoubleSummaryStatistics());
          }
          if (!value.isNaN()) {
            columns.get(column).accept(value);
          }
        });
    return store.keep(values);
  }

  void noteCountedShare(String key, double share) {
    leastCounted.merge(key, share, Math::min);
  }

  void noteParts(RankFile rank) {
    for (String part : rank.parts()) {
      String name = rank.launch() + " " + rank.host() + " " + part;
      wantedParts.add(name);
      if (rank.countsParts()) {
        countedParts.add(name);
      }
    }
    owners += rank.countsParts() ? 1 : 0;
    someLeftParts |= !rank.countsParts() && !rank.parts().isEmpty();
  }

  List<Summary> summaries(int rows) {
    List<Summary> summaries = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      summaries.add(summary(store.quantities().get(i), columns.get(i), rows));
    }
    return summaries;
  }

  List<String> warnings(List<Summary> summaries) {
    List<String> warnings = new ArrayList<>();
    for (Summary summary : summaries) {
      if (summary.counted() != null) {
        warnings.add(
            "perf counted %s for as little as %s%% of the time, and estimated the rest; count fewer events at once"
                .formatted(summary.quantity().key(), (int) (100 * summary.counted())));
      }
    }
    if (summaries.stream().anyMatch(summary -> summary.total() == null && summary.mean() != null)) {
      warnings.add(
          owners == 0
              ? "socket-wide counters have no total, as ranks on one socket count the same events"
              : "socket-wide counters have no total, as not every socket was counted just once");
    }
    if (someLeftParts) {
      warnings.add(
          "one rank counted the socket-wide events of each socket; a ratio of those to core events has only that rank's cores");
    }
    return warnings;
  }

  private Summary summary(Quantity quantity, DoubleSummaryStatistics ranks, int rows) {
    if (ranks.getCount() == 0) {
      return new Summary(quantity, null, null, null, null, null, rows, null);
    }
    boolean addsUp = quantity.merge() != Merge.SHARED || countedEachPartOnce(ranks.getCount());
    return new Summary(
        quantity,
        addsUp ? quantity.merge().of(ranks) : null,
        ranks.getAverage(),
        ranks.getMin(),
        ranks.getMax(),
        ranks.getAverage() > 1e-100 ? ranks.getMax() / ranks.getAverage() : null,
        rows - (int) ranks.getCount(),
        leastCounted.get(quantity.key()));
  }

  /** In format 1, every rank counted its socket. */
  private boolean countedEachPartOnce(long values) {
    return wantedParts.isEmpty()
        ? values == 1
        : values == owners && countedParts.equals(wantedParts);
  }
}
