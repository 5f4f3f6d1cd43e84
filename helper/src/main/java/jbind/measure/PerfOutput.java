package jbind.measure;

import java.util.LinkedHashMap;
import java.util.Map;
import jbind.measure.Quantity.Merge;

/**
 * Reads {@code perf stat -x ';'}: value, unit, event, time counted, its percentage, and a derived
 * metric with its name. A line without an event has another metric of the one before.
 */
final class PerfOutput {
  private static final int FIELDS = 5;
  private static final int METRIC_FIELDS = 7;

  private PerfOutput() {}

  /**
   * An event that was not supported or not counted is NaN.
   *
   * @param partly gets each event that had to share its counter, and its share of the time
   */
  static Map<Quantity, Double> read(String text, Map<String, Double> partly) {
    Map<Quantity, Double> values = new LinkedHashMap<>();
    Map<Quantity, Double> metrics = new LinkedHashMap<>();
    String event = "";
    for (String line : text.lines().toList()) {
      String[] fields = line.split(";", -1);
      if (fields.length >= FIELDS && !line.startsWith("#") && !fields[2].isBlank()) {
        event = fields[2].strip();
        Merge merge = event.startsWith("duration_time") ? Merge.MAXIMUM : Merge.SUM;
        double value = Quantity.number(fields[0]);
        values.put(new Quantity("", event, fields[1].strip(), merge), value);
        double percent = Quantity.number(fields[4]);
        if (!Double.isNaN(value) && percent >= 0 && percent < 100) {
          partly.put(event, percent / 100);
        }
      }
      if (!event.isEmpty() && !line.startsWith("#") && fields.length > FIELDS) {
        addMetric(metrics, event, fields);
      }
    }
    values.putAll(metrics);
    return values;
  }

  /** A rate is left out, since perf scales it to suit each rank, and the report has its count. */
  private static void addMetric(Map<Quantity, Double> metrics, String event, String[] fields) {
    int last = fields[2].isBlank() ? fields.length - 1 : METRIC_FIELDS - 1;
    String name = last < fields.length ? fields[last].strip() : "";
    double value = name.isEmpty() ? Double.NaN : Quantity.number(fields[last - 1]);
    if (!Double.isNaN(value) && !name.endsWith("/sec")) {
      boolean isShare = name.startsWith("of ") || name.startsWith("% ");
      Merge merge = name.equals("CPUs utilized") ? Merge.SUM : Merge.MEAN;
      metrics.put(
          new Quantity(
              "", isShare ? event + " " + name : name, name.startsWith("of ") ? "%" : "", merge),
          value);
    }
  }
}
