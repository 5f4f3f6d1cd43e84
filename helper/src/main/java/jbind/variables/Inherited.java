package jbind.variables;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The variables that a launch starts with, and which of them are the user's own. */
public record Inherited(Map<String, String> variables) {
  /**
   * This variable lists what jbind set and the user did not, as {@code NAME=value} with spaces
   * between.
   */
  static final String EXPORTED = "JBIND_EXPORTED";

  public boolean has(String name) {
    return variables.containsKey(name);
  }

  /** The value without the space around it, or "" if it is not set. */
  public String get(String name) {
    return variables.getOrDefault(name, "").strip();
  }

  /** A null value unsets the variable. */
  public Inherited with(String name, String value) {
    Map<String, String> others = new TreeMap<>(variables);
    others.remove(name);
    if (value != null) {
      others.put(name, value);
    }
    return new Inherited(others);
  }

  public boolean isFromJbind(String name) {
    return has(name) && List.of(get(EXPORTED).split(" ", -1)).contains(name + "=" + get(name));
  }

  public boolean isUsers(String name) {
    return !get(name).isEmpty() && !isFromJbind(name);
  }

  /**
   * The variables in which an outer jbind described its own rank. They are false for an unbound
   * task.
   */
  public List<String> leftByJbind() {
    List<String> names = new ArrayList<>();
    if (has("JBIND_GPUS")) {
      for (String share : List.of("RANK", "SIZE", "CPUS", "THREADS", "GPUS", "NICS", "MEMS")) {
        names.add("JBIND_" + share);
      }
    }
    for (String name : List.of("OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND")) {
      if (isFromJbind(name)) {
        names.add(name);
      }
    }
    return names;
  }

  /** The items of a comma-separated variable. */
  public List<String> list(String name) {
    return get(name).isEmpty() ? List.of() : List.of(get(name).replace(" ", "").split(",", -1));
  }
}
