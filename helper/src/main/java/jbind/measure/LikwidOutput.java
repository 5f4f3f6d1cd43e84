package jbind.measure;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what LIKWID 5 writes, and merges each value over the CPUs. A missing value is NaN. */
final class LikwidOutput {
  private static final Pattern TABLE =
      Pattern.compile("TABLE,(?:Region (.*),)?Group \\d+ (Raw|Metric)( STAT)?,.*");
  private static final Pattern HEADING =
      Pattern.compile("(Region Info|Event,Counter|Metric),(HWThread|Core) .*");
  private static final Pattern CLOCK = Pattern.compile("CPU clock:,([\\d.]+) GHz.*");
  private static final Pattern REGION = Pattern.compile("(\\d+):(.*)-\\d+");

  private LikwidOutput() {}

  /**
   * The CSV of {@code likwid-perfctr -O}. It quotes nothing, so values are found from the right.
   *
   * @param formulas those of the group's metrics, as far as they are known
   */
  static Map<Quantity, Double> csv(String text, Map<String, Formula> formulas) {
    Map<String, LikwidRegion> regions = new LinkedHashMap<>();
    LikwidRegion region = null;
    double hertz = Double.NaN;
    int cpus = 0;
    boolean events = false;
    for (String line : wholeLines(text)) {
      Matcher table = TABLE.matcher(line);
      Matcher clock = CLOCK.matcher(line);
      List<String> fields = Arrays.asList(line.split(",", 0));
      if (table.matches() && table.group(3) == null) {
        String name = Objects.requireNonNullElse(table.group(1), "");
        region = regions.computeIfAbsent(name, LikwidRegion::new);
        cpus = 0;
      } else if (table.matches() || line.startsWith("STRUCT,")) {
        region = null;
      } else if (region == null) {
        hertz = clock.matches() ? 1e9 * Quantity.number(clock.group(1)) : hertz;
      } else if (HEADING.matcher(line).matches()) {
        events = line.startsWith("Event");
        cpus = fields.size() - (events ? 2 : 1);
      } else if (cpus > 0 && fields.size() >= cpus + (events ? 2 : 1)) {
        int first = fields.size() - cpus;
        String name = String.join(",", fields.subList(0, events ? first - 1 : first));
        for (String value : fields.subList(first, fields.size())) {
          if (events) {
            region.addEvent(new Counter(name, fields.get(first - 1).split(":", -1)[0]), value);
          } else {
            region.addMetric(name, value);
          }
        }
      }
    }
    return merged(regions, formulas, hertz);
  }

  /** The events of a CSV, as {@code EVENT:COUNTER}, in the order of a marker file's numbers. */
  static List<String> counters(String csv) {
    return csv.lines()
        .dropWhile(line -> !line.startsWith("Event,Counter,"))
        .skip(1)
        .takeWhile(line -> !line.startsWith("TABLE,"))
        .map(line -> line.split(",", -1))
        .filter(fields -> fields.length > 2 && !fields[0].equals(LikwidRegion.RUNTIME))
        .map(fields -> fields[0] + ":" + fields[1])
        .toList();
  }

  /**
   * The marker library's own file. After the regions' names it has a line for each region and
   * thread: region, group, CPU, calls, seconds, the number of events, and their counts.
   */
  static Map<Quantity, Double> markers(String text, List<String> counters, BitSet cpus) {
    Map<String, LikwidRegion> regions = new LinkedHashMap<>();
    Map<String, String> names = new HashMap<>();
    for (String line : wholeLines(text)) {
      Matcher named = REGION.matcher(line);
      String[] fields = line.split(" +", 0);
      if (named.matches()) {
        names.put(named.group(1), named.group(2));
      } else if (fields.length == 6 + counters.size()
          && names.containsKey(fields[0])
          && Quantity.number(fields[3]) > 0) {
        LikwidRegion region = regions.computeIfAbsent(names.get(fields[0]), LikwidRegion::new);
        if (fields[2].matches("\\d{1,4}")) {
          cpus.set(Integer.parseInt(fields[2]));
        }
        region.addMetric(LikwidRegion.RUNTIME, fields[4]);
        region.addMetric(LikwidRegion.CALLS, fields[3]);
        for (int i = 0; i < counters.size(); i++) {
          region.addEvent(Counter.parse(counters.get(i)), fields[6 + i]);
        }
      }
    }
    return merged(regions, Map.of(), Double.NaN);
  }

  private static Map<Quantity, Double> merged(
      Map<String, LikwidRegion> regions, Map<String, Formula> formulas, double hertz) {
    Map<Quantity, Double> values = new LinkedHashMap<>();
    regions.values().forEach(region -> region.mergeInto(values, formulas, hertz));
    return values;
  }

  /** A last line without an end may have lost digits. */
  private static List<String> wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(String::strip).toList();
  }
}
