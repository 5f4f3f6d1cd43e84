package jbind.hwperf.slurm;

import java.util.List;

/** A constraint expression as Slurm gives it to the prolog, such as {@code (a|b)&hwperf}. */
record Constraint(String text) {
  /** Whether the feature appears as a whole name. */
  boolean names(String feature) {
    for (String term : text.split("[&|,\\[\\]()]", -1)) {
      if (term.equals(feature) || term.startsWith(feature + "*")) {
        return true;
      }
    }
    return false;
  }

  /** Whether every node of the job must have it, which {@code a|f} and {@code f*1} leave open. */
  boolean requires(String feature) {
    StringBuilder outside = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (depth == 0) {
        outside.append(next == ',' ? '&' : next);
      }
      depth += next == '(' || next == '[' ? 1 : next == ')' || next == ']' ? -1 : 0;
    }
    return outside.indexOf("|") < 0 && List.of(outside.toString().split("&", -1)).contains(feature);
  }
}
