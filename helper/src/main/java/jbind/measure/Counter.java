package jbind.measure;

import java.util.Locale;
import java.util.regex.Pattern;
import jbind.measure.Quantity.Merge;

/** One of LIKWID's counters, such as {@code PMC0}, and the event that it counts. */
record Counter(String event, String name) {
  private static final Pattern OF_A_CORE = Pattern.compile("(PMC|FIXC|TMA|TSC|[AMP]PERF)\\d*");

  /** From {@code EVENT:COUNTER}, which options may follow. */
  static Counter parse(String text) {
    String[] parts = (text + ":").split(":", 3);
    return new Counter(parts[0], parts[1].toUpperCase(Locale.ROOT));
  }

  Merge merge() {
    if (name.startsWith("TMP") || name.startsWith("VTG")) {
      return Merge.MEAN;
    }
    boolean own = OF_A_CORE.matcher(name).matches() || event.equalsIgnoreCase("RAPL_CORE_ENERGY");
    return own ? Merge.SUM : Merge.SHARED;
  }

  boolean isShared() {
    return merge() == Merge.SHARED;
  }

  /** AMD has these once for each L3 cache. The other shared ones are a whole socket's. */
  boolean isOfCache() {
    return name.startsWith("CPMC");
  }

  /** Groups list every memory channel or cache slice that a processor may have. */
  boolean hasPeer(Counter other) {
    return name.contains("BOX") && other.event.equals(event);
  }

  /** One event can be on several counters, as one for each memory channel. */
  Quantity quantity(String region) {
    return new Quantity(region, event + ":" + name, "", merge());
  }
}
