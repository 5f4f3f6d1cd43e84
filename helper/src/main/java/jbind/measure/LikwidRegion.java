package jbind.measure;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jbind.measure.Quantity.Merge;

/** What LIKWID says of one region of one rank, with a value for each CPU. */
final class LikwidRegion {
  static final String RUNTIME = "Runtime (RDTSC) [s]";
  static final String CALLS = "call count";

  private static final Pattern ADDS_UP = Pattern.compile("(?i).*(/s\\]?|bytes?\\]|\\[[JW]\\])");
  private static final List<String> CONSTANTS =
      List.of("time", "inverseClock", "num_numadomains", "num_sockets");

  private final String region;

  /** Events go by their counters, and metrics by their names. */
  private final Map<String, List<Double>> values = new LinkedHashMap<>();

  private final Map<String, Counter> counters = new HashMap<>();

  LikwidRegion(String region) {
    this.region = region;
  }

  void addEvent(Counter counter, String value) {
    if (counter.event().equals(RUNTIME)) {
      addMetric(RUNTIME, value);
    } else {
      counters.put(counter.name(), counter);
      addMetric(counter.name(), value);
    }
  }

  /** LIKWID writes "-" for CPUs that have no value, such as a ratio on an idle one. */
  void addMetric(String name, String value) {
    String key = name.equals("RDTSC Runtime [s]") ? RUNTIME : name;
    values.computeIfAbsent(key, unused -> new ArrayList<>()).add(Quantity.number(value));
  }

  /**
   * A rank that counted only a part of its group has no metrics from LIKWID, and gets them here.
   */
  void mergeInto(Map<Quantity, Double> merged, Map<String, Formula> formulas, double hertz) {
    formulas.forEach(
        (name, formula) -> {
          if (!values.containsKey(name) && !counters.isEmpty()) {
            values.put(name, derive(formula, hertz));
          }
        });
    values.forEach(
        (name, cpus) -> {
          Counter counter = counters.get(name);
          Formula formula = formulas.get(name);
          Quantity quantity = counter != null ? counter.quantity(region) : metric(name, formula);
          DoubleSummaryStatistics known = known(cpus);
          boolean missing =
              known.getCount() == 0 || (counter == null && lacksEvents(formula, known));
          merged.put(quantity, missing ? Double.NaN : quantity.merge().of(known));
        });
  }

  private List<Double> derive(Formula formula, double hertz) {
    List<Double> derived = new ArrayList<>();
    for (int i = 0; i < values.get(counters.keySet().iterator().next()).size(); i++) {
      int cpu = i;
      derived.add(
          formula.evaluate(
              name ->
                  switch (name) {
                    case "time" -> valueOn(RUNTIME, cpu);
                    case "inverseClock" -> 1 / hertz;
                    default -> valueOn(name, cpu);
                  }));
    }
    return derived;
  }

  private double valueOn(String name, int cpu) {
    List<Double> cpus = values.getOrDefault(name, List.of());
    return cpu < cpus.size() ? cpus.get(cpu) : Double.NaN;
  }

  /**
   * LIKWID derives with 0 for an event that it did not count. Without a formula, a 0 betrays it.
   */
  private boolean lacksEvents(Formula formula, DoubleSummaryStatistics derived) {
    if (formula == null) {
      return derived.getMax() == 0 && counters.values().stream().anyMatch(this::isLacking);
    }
    return formula.names().stream()
        .anyMatch(name -> counters.containsKey(name) && isLacking(counters.get(name)));
  }

  private boolean isLacking(Counter counter) {
    return !wasCounted(counter)
        && counters.values().stream()
            .noneMatch(other -> counter.hasPeer(other) && wasCounted(other));
  }

  private boolean wasCounted(Counter counter) {
    return known(values.get(counter.name())).getCount() > 0;
  }

  private Quantity metric(String name, Formula formula) {
    if (name.contains("Runtime")) {
      return new Quantity(region, name, "", Merge.MAXIMUM);
    }
    if (name.equals(CALLS)) {
      return new Quantity(region, name, "", Merge.SUM);
    }
    Merge adding = usesSharedCounter(formula) ? Merge.SHARED : Merge.SUM;
    return new Quantity(region, name, "", ADDS_UP.matcher(name).matches() ? adding : Merge.MEAN);
  }

  /** A counter that this rank lacks is one that it left to another. */
  private boolean usesSharedCounter(Formula formula) {
    if (formula == null) {
      return counters.values().stream().anyMatch(Counter::isShared);
    }
    return formula.names().stream()
        .filter(name -> !CONSTANTS.contains(name))
        .anyMatch(name -> !counters.containsKey(name) || counters.get(name).isShared());
  }

  private static DoubleSummaryStatistics known(List<Double> cpus) {
    DoubleSummaryStatistics known = new DoubleSummaryStatistics();
    for (double value : cpus) {
      if (!Double.isNaN(value)) {
        known.accept(value);
      }
    }
    return known;
  }
}
