package jbind.samples;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * One object as rank/figures.c writes it, with no nesting, and escapes as in a URL. Loading Gson
 * would cost each profiled launch more than all the rest of its summary. Anything else is an {@link
 * IllegalArgumentException}.
 */
final class FlatJson {
  private static final long MOST = 1L << 56;

  private final Map<String, String> values = new HashMap<>();

  FlatJson(String text) {
    String line = text.strip();
    require(line.startsWith("{") && line.endsWith("}"));
    for (int at = 1; at < line.length(); ) {
      int colon = line.indexOf(':', at);
      require(colon > 0);
      int start = colon + 1;
      while (Character.isWhitespace(line.charAt(start))) {
        start++;
      }
      int rest = line.charAt(start) == '"' ? line.indexOf('"', start + 1) : start;
      require(rest > 0);
      int comma = line.indexOf(',', rest);
      int end = comma < 0 ? line.length() - 1 : comma;
      values.put(unquoted(line.substring(at, colon).strip()), line.substring(start, end).strip());
      at = end + 1;
    }
  }

  String text(String key) {
    String text = unquoted(values.getOrDefault(key, ""));
    return text.indexOf('%') < 0 ? text : URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  String text(String key, String otherwise) {
    return has(key) ? text(key) : otherwise;
  }

  Iterable<String> keys() {
    return values.keySet();
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  /** A text of whole numbers, each followed by a space. */
  long[] numbers(String key) {
    char[] text = text(key).toCharArray();
    long[] numbers = new long[text.length / 2];
    int count = 0;
    long number = 0;
    for (char letter : text) {
      if (letter == ' ' && count < numbers.length) {
        numbers[count++] = number;
        number = 0;
      } else {
        require(letter >= '0' && letter <= '9' && number < MOST / 10);
        number = 10 * number + (letter - '0');
      }
    }
    return Arrays.copyOf(numbers, count);
  }

  /** 0 if it is absent, as in the lines of earlier releases. */
  long number(String key) {
    return Long.parseLong(values.getOrDefault(key, "0"));
  }

  int smallNumber(String key) {
    return Integer.parseInt(values.getOrDefault(key, "0"));
  }

  boolean flag(String key) {
    String value = values.getOrDefault(key, "false");
    require(value.equals("true") || value.equals("false"));
    return value.equals("true");
  }

  private static String unquoted(String text) {
    require(text.startsWith("\"") && text.indexOf('"', 1) == text.length() - 1);
    return text.substring(1, text.length() - 1);
  }

  static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("not a line of figures");
    }
  }
}
