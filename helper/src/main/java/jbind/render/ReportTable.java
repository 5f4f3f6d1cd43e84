package jbind.render;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import jbind.base.Text;
import jbind.measure.Quantity;
import jbind.measure.Report;
import jbind.measure.Report.Summary;
import jbind.measure.Row;

/**
 * The table of one region of a report. Its lines are made twice, for the widths and to print them,
 * so that a large one is never in memory.
 */
public record ReportTable(String region, List<Row> rows, List<Summary> summaries) {
  public static void print(Report report, PrintWriter out) {
    String gap = "";
    for (ReportTable table : of(report, report.rows())) {
      out.print(
          gap + (table.region.isEmpty() ? "" : "region " + Text.oneLine(table.region) + "\n"));
      Columns.align(table.headings().size(), table::eachLine, out::print);
      gap = "\n";
    }
    report
        .profiles()
        .forEach(
            (launch, profile) ->
                out.print(
                    "\n%s: %s\n"
                        .formatted(
                            Text.oneLine(launch),
                            String.join("\n  ", ProfileFormats.lines(profile)))));
  }

  static List<ReportTable> of(Report report, List<Row> shown) {
    Map<String, ReportTable> regions = new LinkedHashMap<>();
    for (Summary summary : report.summaries()) {
      regions
          .computeIfAbsent(
              summary.quantity().region(), name -> new ReportTable(name, shown, new ArrayList<>()))
          .summaries
          .add(summary);
    }
    return regions.isEmpty()
        ? List.of(new ReportTable("", shown, List.of()))
        : List.copyOf(regions.values());
  }

  /** The first line is the headings. */
  void eachLine(Consumer<List<String>> line) {
    line.accept(headings());
    for (Row row : rows) {
      String rank = row.rank() + (row.worker() == null ? "" : "." + row.worker());
      List<String> identity = List.of(row.launch(), rank, row.host(), row.cpus(), row.status());
      line.accept(
          cells(
              identity, summary -> ReportFormats.brief(row.value(summary.quantity()), "missing")));
    }
    line.accept(
        figures(
            "total",
            summary ->
                ReportFormats.brief(summary.total(), summary.mean() == null ? "missing" : "-")));
    line.accept(figures("imbalance", summary -> ReportFormats.brief(summary.imbalance(), "-")));
    if (summaries.stream().anyMatch(summary -> summary.missing() > 0)) {
      line.accept(figures("ranks missing", summary -> "" + summary.missing()));
    }
    if (summaries.stream().anyMatch(summary -> summary.counted() != null)) {
      line.accept(
          figures(
              "time counted",
              summary -> summary.counted() == null ? "-" : (int) (100 * summary.counted()) + "%"));
    }
  }

  private List<String> headings() {
    return cells(
        List.of("launch", "rank", "host", "cpus", "status"),
        summary -> Text.oneLine(heading(summary.quantity())));
  }

  private static String heading(Quantity quantity) {
    return quantity.name() + (quantity.unit().isEmpty() ? "" : " [" + quantity.unit() + "]");
  }

  private List<String> figures(String label, Function<Summary, String> cell) {
    return cells(List.of(label, "", "", "", ""), cell);
  }

  private List<String> cells(List<String> first, Function<Summary, String> cell) {
    List<String> cells = new ArrayList<>(first.size() + summaries.size());
    first.forEach(text -> cells.add(Text.oneLine(text)));
    summaries.forEach(summary -> cells.add(cell.apply(summary)));
    return cells;
  }
}
