package jbind.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jbind.tune.OutputPattern.LINE_BYTES;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The figure that trials are judged by.
 *
 * @param pattern finds it in the output; null for the elapsed time and the energy
 */
public record Objective(Pattern pattern, boolean higherIsBetter, boolean isEnergy) {
  public static final Objective ELAPSED = new Objective(null, false, false);
  public static final Objective ENERGY = new Objective(null, false, true);

  private static final int WINDOW_BYTES = 1 << 20;

  /** It takes in all of 1,234.5 and 1:30, so that they are refused and not read as 1. */
  private static final Pattern NUMBER_LIKE =
      Pattern.compile("(?i)-?\\.?\\d(?:[\\d.]|[,:]\\d)*+(?:[de][-+]?\\d+)?|\\b(?:nan|inf)\\b");

  private static final Pattern NUMBER =
      Pattern.compile("\\+?(\\d+(\\.\\d+)?|\\.\\d+)\\.?([deDE][-+]?\\d+)?");

  public static Objective of(String option, String pattern, boolean higherIsBetter) {
    return new Objective(OutputPattern.compile(option, pattern), higherIsBetter, false);
  }

  public boolean isElapsed() {
    return pattern == null && !isEnergy;
  }

  /** Lower is better, and equal differences are equal ratios. */
  double cost(double figure) {
    return higherIsBetter ? -Math.log(figure) : Math.log(figure);
  }

  double figure(double cost) {
    return Math.exp(higherIsBetter ? -cost : cost);
  }

  /** A figure for people, to at least four digits. */
  public String text(double figure) {
    String format = figure >= 9999.5 && figure < 1e9 ? "%.0f" : "%.4g";
    return String.format(Locale.ROOT, format, figure) + (isElapsed() ? " s" : isEnergy ? " J" : "");
  }

  /** Ratios need a figure above 0. Returns NaN for any other text. */
  static double value(String text) {
    double value =
        NUMBER.matcher(text).matches()
            ? Double.parseDouble(text.replaceAll("[dD]", "e").replaceAll("\\.$", ""))
            : Double.NaN;
    return value > 0 && Double.isFinite(value) ? value : Double.NaN;
  }

  /** The figure's text in the last line that has one. It reads from the end, a piece at a time. */
  Optional<String> find(Path output) throws IOException {
    byte[] window = new byte[WINDOW_BYTES];
    try (RandomAccessFile file = new RandomAccessFile(output.toFile(), "r")) {
      // Each window overlaps the one after it, by as much of a line as counts.
      long length = file.length();
      for (long end = length; end > 0; ) {
        long start = Math.max(0, end - (WINDOW_BYTES - LINE_BYTES));
        int size = (int) (Math.min(length, end + LINE_BYTES) - start);
        file.seek(start);
        file.readFully(window, 0, size);
        for (int at = (int) (end - start); at >= (start == 0 ? 0 : 1); at--) {
          Optional<String> found =
              at == 0 || endsLine(window[at - 1]) ? in(line(window, at, size)) : Optional.empty();
          if (found.isPresent()) {
            return found;
          }
        }
        end = start;
      }
    }
    return Optional.empty();
  }

  private static boolean endsLine(byte next) {
    return next == '\n' || next == '\r';
  }

  private static String line(byte[] window, int start, int size) {
    int end = start;
    while (end < Math.min(size, start + LINE_BYTES) && !endsLine(window[end])) {
      end++;
    }
    return new String(window, start, end - start, UTF_8);
  }

  /** The number in the first group, or without a group the number after the match. */
  private Optional<String> in(String line) {
    return OutputPattern.find(pattern, line)
        .map(match -> match.groupCount() == 0 ? line.substring(match.end()) : match.group(1))
        .map(NUMBER_LIKE::matcher)
        .filter(Matcher::find)
        .map(Matcher::group);
  }

  @Override
  public String toString() {
    if (isEnergy) {
      return "least energy";
    }
    return isElapsed() ? "elapsed time" : (higherIsBetter ? "highest " : "lowest ") + pattern;
  }
}
