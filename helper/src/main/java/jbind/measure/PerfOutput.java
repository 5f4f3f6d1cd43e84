package jbind.measure;

import java.util.LinkedHashMap;
import java.util.Map;
import jbind.measure.Quantity.Merge;

/** Reads {@code perf stat -x ';'}: value, unit, event, time counted, its percentage, and more. */
final class PerfOutput {
  private static final int FIELDS = 5;

  private PerfOutput() {}

  /**
   * An event that was not supported or not counted is NaN.
   *
   * @param partly gets each event that had to share its counter, and its share of the time
   */
  static Map<Quantity, Double> read(String text, Map<String, Double> partly) {
    Map<Quantity, Double> values = new LinkedHashMap<>();
    for (String line : text.lines().toList()) {
      String[] fields = line.split(";", -1);
      if (fields.length >= FIELDS && !line.startsWith("#") && !fields[2].isBlank()) {
        String event = fields[2].strip();
        Merge merge = event.startsWith("duration_time") ? Merge.MAXIMUM : Merge.SUM;
        double value = Quantity.number(fields[0]);
        values.put(new Quantity("", event, fields[1].strip(), merge), value);
        double percent = Quantity.number(fields[4]);
        if (!Double.isNaN(value) && percent >= 0 && percent < 100) {
          partly.put(event, percent / 100);
        }
      }
    }
    return values;
  }
}
