package jbind.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import jbind.base.Text;
import jbind.measure.Quantity;
import jbind.measure.Report;
import jbind.measure.Report.Summary;
import jbind.measure.Row;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/** A report as JSON or CSV. What is missing is null or empty: never 0. */
public final class ReportFormats {
  private static final List<String> IDENTITY =
      List.of("launch", "rank", "worker", "host", "cpus", "status");
  private static final Pattern FORMULA = Pattern.compile("\\s*[-+=@]");

  private ReportFormats() {}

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
    json.endObject().name("efficiency").jsonValue(SampleFormats.JSON.toJson(report.efficiency()));
    json.name("profiles").beginObject();
    for (Map.Entry<String, JobProfile> launch : report.profiles().entrySet()) {
      json.name(launch.getKey()).jsonValue(ProfileJson.of(launch.getValue()));
    }
    json.endObject();
    json.name("warnings").beginArray();
    for (String warning : report.warnings()) {
      json.value(warning);
    }
    json.endArray().endObject().flush();
    out.println();
  }

  /** One line for each value. The figures over all ranks have their name in the rank column. */
  public static void csv(Report report, PrintWriter out) {
    out.println(String.join(",", IDENTITY) + ",region,event,unit,value");
    List<String> quantities =
        report.summaries().stream().map(summary -> csvFields(summary.quantity())).toList();
    for (Row row : report.rows()) {
      String identity =
          csvFields(
              row.launch(),
              "" + row.rank(),
              Objects.toString(row.worker(), ""),
              row.host(),
              row.cpus(),
              row.status());
      for (int i = 0; i < quantities.size(); i++) {
        String value = exact(row.value(report.summaries().get(i).quantity()));
        csvLine(out, identity + quantities.get(i), value);
      }
      if (quantities.isEmpty()) {
        csvLine(out, identity + csvFields("", "", ""), null);
      }
    }
    for (Summary summary : report.summaries()) {
      figures(summary)
          .forEach(
              (name, value) ->
                  csvLine(
                      out,
                      csvFields("", name, "", "", "", "") + csvFields(summary.quantity()),
                      value));
    }
    report
        .profiles()
        .forEach((launch, profile) -> csvEfficiency(out, launch, profile.efficiency()));
  }

  private static void csvEfficiency(PrintWriter out, String launch, Efficiency efficiency) {
    SampleFormats.JSON
        .toJsonTree(efficiency)
        .getAsJsonObject()
        .asMap()
        .forEach(
            (name, value) ->
                csvLine(
                    out,
                    csvFields(launch, "efficiency", "", "", "", "", "", name, ""),
                    value.isJsonNull() ? null : exact(value.getAsDouble())));
  }

  private static void csvLine(PrintWriter out, String fields, String value) {
    out.print(fields + Objects.toString(value, "") + "\n");
  }

  private static String csvFields(Quantity quantity) {
    return csvFields(quantity.region(), quantity.name(), quantity.unit());
  }

  /** A comma follows each. */
  static String csvFields(String... texts) {
    StringBuilder fields = new StringBuilder();
    for (String text : texts) {
      fields.append(csvText(text)).append(',');
    }
    return fields.toString();
  }

  /** A spreadsheet would run text that starts like a formula. */
  private static String csvText(String text) {
    String line = Text.oneLine(text);
    String inert = FORMULA.matcher(line).lookingAt() ? "'" + line : line;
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
    if (summary.counted() != null) {
      figures.put("counted", exact(summary.counted()));
    }
    return figures;
  }

  /** Fifteen digits drop the noise of binary sums. Null stays null. */
  static String exact(Double value) {
    return value == null ? null : rounded(value, 15);
  }

  /** Rounds to four digits, but never drops a digit before the point. */
  static String brief(Double value, String absent) {
    return value == null
        ? absent
        : rounded(value, Math.max(4, Long.toString(value.longValue()).length()));
  }

  private static String rounded(double value, int digits) {
    if (value == (long) value && Math.abs(value) < 1e15) {
      return Long.toString((long) value);
    }
    return BigDecimal.valueOf(value)
        .round(new MathContext(digits))
        .stripTrailingZeros()
        .toPlainString();
  }
}
