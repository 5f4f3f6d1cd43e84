package jbind.hwperf.policy;

import java.util.Locale;
import jbind.base.BadInputException;
import jbind.base.Text;

/** Which counters a job wants. */
public enum Scope {
  CPU,
  GPU,
  ALL;

  /** Empty text means all. */
  public static Scope parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "cpu" -> CPU;
      case "gpu" -> GPU;
      case "all", "" -> ALL;
      default ->
          throw new BadInputException("hwperf must be cpu, gpu or all, not " + Text.quote(text));
    };
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
