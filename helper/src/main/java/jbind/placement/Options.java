package jbind.placement;

import java.util.EnumMap;
import java.util.List;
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
    if (isOff(Option.THREADS)) {
      // Pinning sets thread variables too.
      merged.remove(Option.OMP);
    }
    for (Map.Entry<Option, String> item : values.entrySet()) {
      put(merged, item.getKey(), item.getValue());
    }
    return new Options(merged);
  }

  public Options only(Option... kept) {
    Map<Option, String> some = new EnumMap<>(values);
    some.keySet().retainAll(List.of(kept));
    return new Options(some);
  }

  public Options without(Option... dropped) {
    Map<Option, String> rest = new EnumMap<>(values);
    rest.keySet().removeAll(List.of(dropped));
    return new Options(rest);
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  /** Options that only report, or that switch a part of jbind off, ask for nothing. */
  public boolean askForShape() {
    for (Option option : values.keySet()) {
      boolean asks =
          switch (option) {
            case ON, SMT, GREEDY, GPU_OPTIM, RESERVE -> true;
            case THREADS, GPU, NIC, OMP -> isOn(option);
            case MEM -> !is(option, "local");
            case OFF, HELP, VERBOSE, DRY_RUN, OMP_PLACES, OMP_PROC_BIND, VISIBLE_DEVICES -> false;
          };
      if (asks) {
        return true;
      }
    }
    return false;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  /** Whether the option was given, and not as 0 or off. */
  public boolean isOn(Option option) {
    return has(option) && !isOff(option);
  }

  public boolean isOff(Option option) {
    return is(option, "0") || is(option, "off");
  }

  public boolean is(Option option, String value) {
    return value.equals(values.get(option));
  }

  /** 0 where the option was not given, or is off. */
  public int number(Option option) {
    return isOn(option) ? Integer.parseInt(values.get(option)) : 0;
  }

  /** From 0 to 2. A dry run prints its map unless it is told not to. */
  public int verbosity() {
    return !has(Option.VERBOSE) && isOn(Option.DRY_RUN) ? 1 : number(Option.VERBOSE);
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
