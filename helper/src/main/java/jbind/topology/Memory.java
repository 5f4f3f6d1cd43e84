package jbind.topology;

import jbind.base.IdSet;

/**
 * A NUMA node.
 *
 * @param index the kernel's number
 * @param cpus those that it is local to
 */
public record Memory(int index, Kind kind, IdSet cpus) {
  public enum Kind {
    /** A domain's own memory, which the kernel allocates from by default. */
    MAIN,
    /** High-bandwidth memory beside the main one. */
    HBM,
    /** A domain's own memory, which is high-bandwidth too. */
    MAIN_HBM,
    /** CXL, persistent or GPU memory. */
    OTHER
  }
}
