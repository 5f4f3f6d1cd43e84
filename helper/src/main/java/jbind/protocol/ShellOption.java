package jbind.protocol;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** {@code -o jbind}, which Flux turns into a JSON object where it is written with dots. */
public final class ShellOption {
  private static final List<String> WITHOUT_VALUE = List.of("on", "off", "help");

  private ShellOption() {}

  /** The option in jbind's own grammar, which is left to say what is wrong with it. */
  public static String text(String given) {
    return given.startsWith("{") ? items(given) : given;
  }

  private static String items(String json) {
    JsonElement object;
    try {
      object = JsonParser.parseString(json);
    } catch (JsonParseException e) {
      return json;
    }
    StringJoiner items = new StringJoiner(",");
    for (Map.Entry<String, JsonElement> item : object.getAsJsonObject().entrySet()) {
      JsonElement element = item.getValue();
      String value = element.isJsonPrimitive() ? element.getAsString() : element.toString();
      // Flux gives a bare key the value 1.
      boolean bare = value.equals("1") || value.equals("true");
      items.add(bare && takesNoValue(item.getKey()) ? item.getKey() : item.getKey() + ":" + value);
    }
    return items.toString();
  }

  private static boolean takesNoValue(String key) {
    return WITHOUT_VALUE.stream().anyMatch(key.strip()::equalsIgnoreCase);
  }
}
