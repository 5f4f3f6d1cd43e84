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
    int shared = 0;
    for (int start = 0; start < bridges.length(); shared++) {
      int space = bridges.indexOf(' ', start);
      int end = space < 0 ? bridges.length() : space;
      if (!bridges.regionMatches(start, other.bridges, start, end - start)) {
        break;
      }
      start = end + 1;
    }
    return shared;
  }
}
