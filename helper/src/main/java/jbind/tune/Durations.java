package jbind.tune;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.base.BadInputException;
import jbind.base.Text;

/** Lengths of time, in seconds. */
public final class Durations {
  private static final String NUMBER = "(\\d{1,9}(?:\\.\\d{1,9})?)";
  private static final Pattern WITH_UNITS =
      Pattern.compile(
          "(?:%1$s ?h(?:ours?)? ?)?(?:%1$s ?m(?:in(?:utes?)?)? ?)?(?:%1$s ?s(?:ec(?:onds?)?)?)?"
              .formatted(NUMBER));
  private static final Pattern AS_A_CLOCK =
      Pattern.compile("(?:(?:(\\d{1,9}):)?(\\d{1,9}):)?" + NUMBER);

  private Durations() {}

  /** Takes 90, 90s, 1h30m, 10:00 or 1:30:00. Null means no limit. */
  public static double parse(String what, String text) {
    if (text == null) {
      return Double.POSITIVE_INFINITY;
    }
    String typed = text.strip().toLowerCase(Locale.ROOT);
    Matcher parts = (typed.matches(".*[a-z]") ? WITH_UNITS : AS_A_CLOCK).matcher(typed);
    double seconds = 0;
    for (int i = 1; i <= 3 && parts.matches(); i++) {
      seconds = 60 * seconds + (parts.group(i) == null ? 0 : Double.parseDouble(parts.group(i)));
    }
    if (seconds <= 0) {
      throw new BadInputException(
          what + " must be a time such as 90s, 10m, 1h30m or 1:30:00, not " + Text.quote(text));
    }
    return seconds;
  }

  public static String text(double seconds) {
    return seconds < 120
        ? String.format(Locale.ROOT, "%.1f s", seconds)
        : Math.round(seconds / 60) + " min";
  }
}
