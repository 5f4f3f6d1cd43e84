package jbind.account;

import java.util.HashMap;
import java.util.Map;
import jbind.samples.Glances;

/** Estimates from the nodes' glances for how long ranks sat in MPI while another one worked. */
final class Turns {
  private static final class Instant {
    boolean anyWorks;

    /** Of the nodes on which no rank worked. */
    double longWaitingCoreSeconds;
  }

  private final Map<Long, Instant> instants = new HashMap<>();
  private double withinNodes;

  /** The nodes' clocks differ a little, so only a long wait is held against another node. */
  void add(Glances glances, double coresOfARank) {
    double coreSeconds = coresOfARank * glances.stepSeconds();
    for (int i = 0; i < glances.size(); i++) {
      if (glances.working(i) > 0 || glances.waitingLong(i) > 0) {
        Instant instant = instants.get(glances.timeNs(i));
        if (instant == null) {
          instant = new Instant();
          instants.put(glances.timeNs(i), instant);
        }
        if (glances.working(i) > 0) {
          instant.anyWorks = true;
          withinNodes += glances.waiting(i) * coreSeconds;
        } else {
          instant.longWaitingCoreSeconds += glances.waitingLong(i) * coreSeconds;
        }
      }
    }
  }

  double coreSeconds() {
    double all = withinNodes;
    for (Instant instant : instants.values()) {
      all += instant.anyWorks ? instant.longWaitingCoreSeconds : 0;
    }
    return all;
  }
}
