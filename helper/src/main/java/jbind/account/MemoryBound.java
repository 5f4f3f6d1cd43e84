package jbind.account;

import jbind.base.Amounts;

/** Judges from the counters whether busy cores mostly waited for memory. */
final class MemoryBound {
  /** Processors can do four or more. Long chains of arithmetic get a low figure too. */
  private static final double LOW_IPC = 1;

  private static final double MANY_MISSES = 10;
  private static final double MUCH_TRAFFIC_FOR_A_CORE = 2;

  /** With less useful time, the counters describe too little of the job. */
  private static final double LEAST_USEFUL = 0.3;

  private MemoryBound() {}

  /** Null unless the figures show it. */
  static Explanation explain(Hardware hardware, double useful, int cores) {
    Double ipc = hardware.instructionsPerCycle();
    Double misses = hardware.missRate();
    double traffic = 0;
    for (Hardware.SocketTraffic socket : hardware.sockets()) {
      traffic += socket.gigabytesPerSecond();
    }
    boolean missesOften = misses != null && misses >= MANY_MISSES;
    boolean movesMuch = traffic >= MUCH_TRAFFIC_FOR_A_CORE * useful * cores;
    if (ipc == null || ipc >= LOW_IPC || useful < LEAST_USEFUL || !(missesOften || movesMuch)) {
      return null;
    }
    return new Explanation(
        "the cores did "
            + Amounts.decimal(ipc, 2)
            + " instructions per cycle"
            + (misses == null ? "" : ", with " + Amounts.rough(misses) + " cache misses per 1000")
            + (traffic == 0 ? "" : ", and moved " + Amounts.rough(traffic) + " GB/s"),
        "More cores on a node will gain little: spread the ranks over more nodes, or reuse data while it is in the cache.");
  }
}
