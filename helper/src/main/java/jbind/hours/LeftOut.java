package jbind.hours;

import java.util.Optional;

/** Counts faults of one kind for a single warning, which names the first. */
final class LeftOut {
  private final String what;
  private long count;
  private String first;

  LeftOut(String what) {
    this.what = what;
  }

  void add(String fault) {
    if (count++ == 0) {
      first = fault;
    }
  }

  Optional<String> warning() {
    return Optional.ofNullable(first).map(fault -> what + ": " + count + "; the first is " + fault);
  }
}
