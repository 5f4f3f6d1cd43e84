package jbind.placement;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import jbind.input.BadInputException;
import jbind.input.Limits;

/** A user's or a site's choices, from text such as {@code verbose:2,smt:1}. */
public final class Options {
  public static final Options NONE = new Options(new EnumMap<>(Option.class));

  private final Map<Option, String> values;

  private Options(Map<Option, String> values) {
    this.values = values;
  }

  /** Of two items with one key, the later wins. */
  public static Options parse(String text) {
    if (text.length() > Limits.OPTION_CHARS) {
      throw new BadInputException(
          "the options are longer than the limit of " + Limits.OPTION_CHARS + " characters");
    }
    Map<Option, String> values = new EnumMap<>(Option.class);
    for (String item : text.toLowerCase(Locale.ROOT).replace('\u00a0', ' ').split(",", -1)) {
      if (!item.isBlank()) {
        String[] parts = item.split(":", 2);
        Option option = Option.named(parts[0].strip());
        put(values, option, option.check(parts.length > 1 ? parts[1].strip() : ""));
      }
    }
    return new Options(values);
  }

  /** As {@link #parse(String)}, for text that the user may not know to be in play. */
  public static Options parse(String text, String source) {
    try {
      return parse(text);
    } catch (BadInputException e) {
      throw new BadInputException(source + ": " + e.getMessage(), e);
    }
  }

  private static void put(Map<Option, String> values, Option option, String value) {
    if (option == Option.ON || option == Option.OFF) {
      values.remove(Option.ON);
      values.remove(Option.OFF);
    }
    values.put(option, value);
  }

  /** These options, and the weaker ones where these are silent. */
  public Options over(Options weaker) {
    Map<Option, String> merged = new EnumMap<>(Option.class);
    merged.putAll(weaker.values);
    for (Map.Entry<Option, String> item : values.entrySet()) {
      put(merged, item.getKey(), item.getValue());
    }
    return new Options(merged);
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  /** Whether the option was given, and not as 0 or off. */
  public boolean isOn(Option option) {
    return has(option) && !isOff(option);
  }

  public boolean isOff(Option option) {
    return is(option, "0");
  }

  public boolean is(Option option, String value) {
    return value.equals(values.get(option));
  }

  /** 0 where the option was not given. */
  public int number(Option option) {
    return Integer.parseInt(text(option, "0"));
  }

  public String text(Option option, String otherwise) {
    return values.getOrDefault(option, otherwise);
  }

  /** Text that parses to the same options. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Option, String> item : values.entrySet()) {
      text.append(text.isEmpty() ? "" : ",").append(item.getKey().key());
      text.append(item.getValue().isEmpty() ? "" : ":").append(item.getValue());
    }
    return text.toString();
  }
}
