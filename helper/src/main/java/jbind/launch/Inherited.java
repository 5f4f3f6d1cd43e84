package jbind.launch;

import java.util.List;
import java.util.Map;

/** The variables that a launch starts with, and which of them are the user's own. */
public record Inherited(Map<String, String> variables) {
  /** Lists as {@code NAME=value} what jbind exported in place of the user, apart by spaces. */
  static final String EXPORTED = "JBIND_EXPORTED";

  public boolean has(String name) {
    return variables.containsKey(name);
  }

  /** Without surrounding space; empty if it is not set. */
  public String get(String name) {
    return variables.getOrDefault(name, "").strip();
  }

  boolean isFromJbind(String name) {
    return has(name) && List.of(get(EXPORTED).split(" ", -1)).contains(name + "=" + get(name));
  }

  boolean isUsers(String name) {
    return !get(name).isEmpty() && !isFromJbind(name);
  }

  /** The items of a comma-separated variable. */
  public List<String> list(String name) {
    return get(name).isEmpty() ? List.of() : List.of(get(name).replace(" ", "").split(",", -1));
  }
}
