package jbind.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jbind.base.Text;
import jbind.measure.Quantity;
import jbind.measure.Report;
import jbind.measure.Report.Summary;
import jbind.measure.Row;

/** A report as a table, JSON or CSV. What is missing is "missing", null or empty: never 0. */
public final class ReportFormats {
  private static final List<String> IDENTITY =
      List.of("launch", "rank", "worker", "host", "cpus", "status");

  private ReportFormats() {}

  /** One table for each region. */
  public static void table(Report report, PrintWriter out) {
    Map<String, List<Summary>> regions = new LinkedHashMap<>();
    for (Summary summary : report.summaries()) {
      regions
          .computeIfAbsent(summary.quantity().region(), region -> new ArrayList<>())
          .add(summary);
    }
    if (regions.isEmpty()) {
      regions.put("", List.of());
    }
    List<String> tables = new ArrayList<>();
    regions.forEach(
        (region, summaries) ->
            tables.add(
                (region.isEmpty() ? "" : "region " + Text.oneLine(region) + "\n")
                    + table(report.rows(), summaries)));
    out.print(String.join("\n", tables));
  }

  private static String table(List<Row> ranks, List<Summary> summaries) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        cells(
            List.of("launch", "rank", "host", "cpus", "status"),
            summaries,
            summary -> heading(summary.quantity())));
    for (Row row : ranks) {
      String rank = row.rank() + (row.worker() == null ? "" : "." + row.worker());
      List<String> identity = List.of(row.launch(), rank, row.host(), row.cpus(), row.status());
      rows.add(
          cells(identity, summaries, summary -> brief(row.value(summary.quantity()), "missing")));
    }
    rows.add(
        cells(
            label("total"),
            summaries,
            summary -> brief(summary.total(), summary.mean() == null ? "missing" : "-")));
    rows.add(cells(label("imbalance"), summaries, summary -> brief(summary.imbalance(), "-")));
    if (summaries.stream().anyMatch(summary -> summary.missing() > 0)) {
      rows.add(cells(label("ranks missing"), summaries, summary -> "" + summary.missing()));
    }
    return Columns.align(rows);
  }

  private static List<String> label(String text) {
    return List.of(text, "", "", "", "");
  }

  private static String heading(Quantity quantity) {
    return quantity.name() + (quantity.unit().isEmpty() ? "" : " [" + quantity.unit() + "]");
  }

  private static List<String> cells(
      List<String> first, List<Summary> summaries, Function<Summary, String> cell) {
    return Stream.concat(first.stream(), summaries.stream().map(cell)).map(Text::oneLine).toList();
  }

  public static void json(Report report, PrintWriter out) throws IOException {
    JsonWriter json = new JsonWriter(out);
    json.beginObject().name("ranks").beginArray();
    for (Row row : report.rows()) {
      json.beginObject().name("launch").value(row.launch()).name("rank").value(row.rank());
      json.name("worker").value(row.worker()).name("host").value(row.host());
      json.name("cpus").value(row.cpus()).name("status").value(row.status());
      json.name("values").beginObject();
      for (Summary summary : report.summaries()) {
        json.name(summary.quantity().key()).jsonValue(exact(row.value(summary.quantity())));
      }
      json.endObject().endObject();
    }
    json.endArray().name("events").beginObject();
    for (Summary summary : report.summaries()) {
      Quantity quantity = summary.quantity();
      json.name(quantity.key()).beginObject().name("region").value(quantity.region());
      json.name("name").value(quantity.name()).name("unit").value(quantity.unit());
      for (Map.Entry<String, String> figure : figures(summary).entrySet()) {
        json.name(figure.getKey()).jsonValue(figure.getValue());
      }
      json.endObject();
    }
    json.endObject().name("warnings").beginArray();
    for (String warning : report.warnings()) {
      json.value(warning);
    }
    json.endArray().endObject().flush();
    out.println();
  }

  /** One line for each value. The figures over all ranks have their name in the rank column. */
  public static void csv(Report report, PrintWriter out) {
    out.println(String.join(",", IDENTITY) + ",region,event,unit,value");
    for (Row row : report.rows()) {
      List<String> identity =
          List.of(
              row.launch(),
              "" + row.rank(),
              Objects.toString(row.worker(), ""),
              row.host(),
              row.cpus(),
              row.status());
      for (Summary summary : report.summaries()) {
        out.println(csvLine(identity, summary.quantity(), exact(row.value(summary.quantity()))));
      }
      if (report.summaries().isEmpty()) {
        out.println(csvLine(identity, new Quantity("", "", "", Quantity.Merge.SUM), null));
      }
    }
    for (Summary summary : report.summaries()) {
      figures(summary)
          .forEach(
              (name, value) ->
                  out.println(
                      csvLine(List.of("", name, "", "", "", ""), summary.quantity(), value)));
    }
  }

  private static String csvLine(List<String> identity, Quantity quantity, String value) {
    return Stream.concat(
            identity.stream(), Stream.of(quantity.region(), quantity.name(), quantity.unit()))
        .map(ReportFormats::csvText)
        .collect(Collectors.joining(",", "", "," + Objects.toString(value, "")));
  }

  /** A spreadsheet would run text that starts like a formula. */
  private static String csvText(String text) {
    String line = Text.oneLine(text);
    String inert = line.matches("\\s*[-+=@].*") ? "'" + line : line;
    return inert.contains(",") || inert.contains("\"")
        ? '"' + inert.replace("\"", "\"\"") + '"'
        : inert;
  }

  private static Map<String, String> figures(Summary summary) {
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("total", exact(summary.total()));
    figures.put("mean", exact(summary.mean()));
    figures.put("min", exact(summary.min()));
    figures.put("max", exact(summary.max()));
    figures.put("imbalance", exact(summary.imbalance()));
    figures.put("missing", "" + summary.missing());
    return figures;
  }

  /** Fifteen digits drop the noise of binary sums. Null stays null. */
  private static String exact(Double value) {
    return value == null ? null : rounded(value, 15);
  }

  /** Rounds to four digits, but never drops a digit before the point. */
  private static String brief(Double value, String absent) {
    return value == null
        ? absent
        : rounded(value, Math.max(4, Long.toString(value.longValue()).length()));
  }

  private static String rounded(double value, int digits) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(digits))
        .stripTrailingZeros()
        .toPlainString();
  }
}
