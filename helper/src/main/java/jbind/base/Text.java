package jbind.base;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** Reads what users type, and writes text that is safe to show. */
public final class Text {
  private static final int QUOTED_CHARS = 60;

  private Text() {}

  /** Replaces control characters, so that the text cannot forge a log line or drive a terminal. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text);
    for (int i = 0; i < line.length(); i++) {
      if (Character.isISOControl(line.charAt(i))) {
        line.setCharAt(i, ' ');
      }
    }
    return line.toString();
  }

  /** A user's text for a message: quoted, on one line and cut short. */
  public static String quote(String text) {
    boolean fits = text.length() <= QUOTED_CHARS;
    return "'" + oneLine(fits ? text : text.substring(0, QUOTED_CHARS) + "...") + "'";
  }

  /** As in "1 rank" and "2 ranks". */
  public static String count(int number, String thing) {
    return number + " " + thing + (number == 1 ? "" : "s");
  }

  /** A list without ranges, which GPU runtimes would misread. */
  public static String commas(List<?> items) {
    StringJoiner list = new StringJoiner(",");
    for (Object item : items) {
      list.add(item.toString());
    }
    return list.toString();
  }

  /** A whole number within bounds; {@code what} names it in the error. */
  public static int number(String what, String text, int least, int most) {
    String digits = text.strip();
    long value = digits.isEmpty() ? -1 : 0;
    for (int i = 0; i < digits.length() && value >= 0 && value <= most; i++) {
      char digit = digits.charAt(i);
      value = digit >= '0' && digit <= '9' ? value * 10 + (digit - '0') : -1;
    }
    if (value < least || value > most) {
      throw new BadInputException(
          what + " must be a number from " + least + " to " + most + ", not " + quote(text));
    }
    return (int) value;
  }

  /** The known word that the fewest edits turn {@code typed} into. */
  public static String nearest(String typed, Collection<String> known) {
    String word = typed.substring(0, Math.min(typed.length(), QUOTED_CHARS));
    String best = "";
    int fewest = Integer.MAX_VALUE;
    for (String candidate : known) {
      int edits = edits(word, candidate);
      if (edits < fewest) {
        best = candidate;
        fewest = edits;
      }
    }
    return best;
  }

  /** Insertions, deletions, changes and swaps of neighbours. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
