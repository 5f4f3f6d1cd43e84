package jbind.render;

import java.util.List;
import jbind.base.Text;

/** One object of JSON, for what each profiled launch waits for. Gson is slow to load. */
final class JsonText {
  private final StringBuilder members = new StringBuilder();

  /** The value is a text, a number, another object, a list of those, or null. */
  JsonText with(String key, Object value) {
    members.append(members.isEmpty() ? "\"" : ",\"").append(key).append("\":");
    append(value);
    return this;
  }

  private void append(Object value) {
    if (value instanceof String text) {
      String escaped = Text.oneLine(text).replace("\\", "\\\\").replace("\"", "\\\"");
      members.append('"').append(escaped).append('"');
    } else if (value instanceof List<?> list) {
      members.append('[');
      for (int i = 0; i < list.size(); i++) {
        members.append(i == 0 ? "" : ",");
        append(list.get(i));
      }
      members.append(']');
    } else {
      members.append(value);
    }
  }

  @Override
  public String toString() {
    return "{" + members + "}";
  }
}
