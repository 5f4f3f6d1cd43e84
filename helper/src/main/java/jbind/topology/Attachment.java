package jbind.topology;

import jbind.base.IdSet;

/**
 * Where a device is plugged in.
 *
 * @param cpus those of the smallest part of the node that holds it: an L3, a domain, or more
 * @param address on the PCI bus, as {@code 0000:c1:00.0}; empty if unknown
 * @param bridges the addresses of the PCI-to-PCI bridges above it, from the root port down, with
 *     spaces between. Devices under one root port reach each other without crossing the CPU.
 */
public record Attachment(IdSet cpus, String address, String bridges) {
  /** Empty if there is none. */
  public String rootPort() {
    return bridges.split(" ", 2)[0];
  }

  /** How many bridges lie above both devices. The more, the nearer the switch that joins them. */
  public int bridgesSharedWith(Attachment other) {
    String[] mine = bridges.split(" ", -1);
    String[] theirs = other.bridges.split(" ", -1);
    int shared = 0;
    while (shared < Math.min(mine.length, theirs.length) && mine[shared].equals(theirs[shared])) {
      shared++;
    }
    return bridges.isEmpty() ? 0 : shared;
  }
}
