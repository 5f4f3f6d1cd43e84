package jbind.measure;

import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.measure.Quantity.Merge;

/** Reads what LIKWID 5 writes, and merges each value over the CPUs. A missing value is NaN. */
final class LikwidOutput {
  private static final Pattern TABLE =
      Pattern.compile("TABLE,(?:Region (.*),)?Group \\d+ (Raw|Metric)( STAT)?,.*");
  private static final Pattern CORE_COUNTER = Pattern.compile("(PMC|FIXC|TMA|TSC)\\d*(:.*)?");
  private static final Pattern ADDS_UP = Pattern.compile("(?i).*(/s\\]?|bytes?\\]|\\[[JW]\\])");
  private static final Pattern REGION = Pattern.compile("(\\d+):(.*)-\\d+");
  private static final String RUNTIME = "Runtime (RDTSC) [s]";
  private static final String CALLS = "call count";

  private final Map<Quantity, DoubleSummaryStatistics> values = new LinkedHashMap<>();

  private LikwidOutput() {}

  /**
   * The CSV of {@code likwid-perfctr -O}. It quotes nothing, so values are found from the right.
   */
  static Map<Quantity, Double> csv(String text) {
    LikwidOutput output = new LikwidOutput();
    String region = null;
    int cpus = 0;
    boolean events = false;
    boolean shared = false;
    for (String line : wholeLines(text)) {
      Matcher table = TABLE.matcher(line);
      List<String> fields = List.of(line.split(",", 0));
      if (table.matches() || line.startsWith("STRUCT,")) {
        boolean wanted = table.matches() && table.group(3) == null;
        region = wanted ? Objects.requireNonNullElse(table.group(1), "") : null;
        cpus = 0;
      } else if (line.matches("(Region Info|Event,Counter|Metric),(HWThread|Core) .*")) {
        events = line.startsWith("Event");
        cpus = fields.size() - (events ? 2 : 1);
      } else if (region != null && cpus > 0 && fields.size() >= cpus + (events ? 2 : 1)) {
        int first = fields.size() - cpus;
        String name = String.join(",", fields.subList(0, events ? first - 1 : first));
        Quantity quantity =
            events ? event(region, name, fields.get(first - 1)) : metric(region, name, shared);
        shared |= quantity.merge() == Merge.SHARED;
        fields.subList(first, fields.size()).forEach(value -> output.add(quantity, value));
      }
    }
    return output.merged();
  }

  /** The events of a CSV, as {@code EVENT:COUNTER}, in the order of a marker file's numbers. */
  static List<String> counters(String csv) {
    return csv.lines()
        .dropWhile(line -> !line.startsWith("Event,Counter,"))
        .skip(1)
        .takeWhile(line -> !line.startsWith("TABLE,"))
        .map(line -> line.split(",", -1))
        .filter(fields -> fields.length > 2 && !fields[0].equals(RUNTIME))
        .map(fields -> fields[0] + ":" + fields[1])
        .toList();
  }

  /**
   * The marker library's own file. After the regions' names it has a line for each region and
   * thread: region, group, CPU, calls, seconds, the number of events, and their counts.
   */
  static Map<Quantity, Double> markers(String text, List<String> counters, BitSet cpus) {
    LikwidOutput output = new LikwidOutput();
    Map<String, String> regions = new HashMap<>();
    for (String line : wholeLines(text)) {
      Matcher named = REGION.matcher(line);
      String[] fields = line.split(" +", 0);
      if (named.matches()) {
        regions.put(named.group(1), named.group(2));
      } else if (fields.length == 6 + counters.size()
          && regions.containsKey(fields[0])
          && Quantity.number(fields[3]) > 0) {
        String region = regions.get(fields[0]);
        if (fields[2].matches("\\d{1,4}")) {
          cpus.set(Integer.parseInt(fields[2]));
        }
        output.add(metric(region, RUNTIME, false), fields[4]);
        output.add(metric(region, CALLS, false), fields[3]);
        for (int i = 0; i < counters.size(); i++) {
          String[] parts = (counters.get(i) + ":").split(":", 3);
          output.add(event(region, parts[0], parts[1]), fields[6 + i]);
        }
      }
    }
    return output.merged();
  }

  /** A last line without an end may have lost digits. */
  private static List<String> wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(String::strip).toList();
  }

  /** One event can be on several counters, as one for each memory channel. */
  private static Quantity event(String region, String name, String counter) {
    if (name.equals(RUNTIME)) {
      return metric(region, name, false);
    }
    Merge merge = CORE_COUNTER.matcher(counter).matches() ? Merge.SUM : Merge.SHARED;
    return new Quantity(region, name + ":" + counter.split(":", -1)[0], "", merge);
  }

  /** {@code shared} is whether the group has a counter that is not a core's own. */
  private static Quantity metric(String region, String name, boolean shared) {
    if (name.contains("Runtime")) {
      return new Quantity(
          region, name.equals("RDTSC Runtime [s]") ? RUNTIME : name, "", Merge.MAXIMUM);
    }
    Merge adding = shared && !name.equals(CALLS) ? Merge.SHARED : Merge.SUM;
    return new Quantity(
        region,
        name,
        "",
        name.equals(CALLS) || ADDS_UP.matcher(name).matches() ? adding : Merge.MEAN);
  }

  /** LIKWID writes "-" for CPUs that have no value, such as a ratio on an idle one. */
  private void add(Quantity quantity, String text) {
    DoubleSummaryStatistics cpus =
        values.computeIfAbsent(quantity, key -> new DoubleSummaryStatistics());
    if (!Double.isNaN(Quantity.number(text))) {
      cpus.accept(Quantity.number(text));
    }
  }

  private Map<Quantity, Double> merged() {
    Map<Quantity, Double> merged = new LinkedHashMap<>();
    values.forEach(
        (quantity, cpus) ->
            merged.put(quantity, cpus.getCount() == 0 ? Double.NaN : quantity.merge().of(cpus)));
    return merged;
  }
}
