package jbind.tune;

import jbind.base.Text;

/**
 * One way to run the command.
 *
 * @param ranks on each node
 * @param threads of the rank that has the fewest
 * @param options the value of JBIND
 */
public record Shape(int ranks, int threads, String options) {
  static final String OFF = "off";

  public boolean isOff() {
    return options.equals(OFF);
  }

  /** As in "8 ranks of 16 threads, JBIND=on,smt:2". With jbind off, nothing sets the threads. */
  public String label() {
    return Text.count(ranks, "rank")
        + (isOff() ? "" : " of " + Text.count(threads, "thread"))
        + ", JBIND="
        + options;
  }
}
