package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Tells a hybrid processor's efficiency cores from its performance cores. */
final class CpuKinds {
  /** Favoured cores of one design run up to a tenth faster; small cores are a fifth slower. */
  private static final double SLOW_BELOW = 0.85;

  private static final List<String> SLOW_TYPES =
      List.of("IntelAtom", "IntelLowPower", "AMDEfficiency");
  private static final List<String> FAST_TYPES = List.of("IntelCore", "AMDPerformance");

  private CpuKinds() {}

  /** Empty where all cores are alike. */
  static BitSet slowCpus(Inventory inventory) {
    List<Element> kinds = new ArrayList<>();
    for (Element child : inventory.topology.children) {
      if (child.tag.equals("cpukind")) {
        kinds.add(child);
      }
    }
    BitSet slow = new BitSet();
    for (String measure : List.of("CoreType", "LinuxCapacity", "FrequencyMaxMHz")) {
      double lowest = Double.MAX_VALUE;
      double highest = 0;
      for (Element kind : kinds) {
        lowest = Math.min(lowest, speed(kind, measure));
        highest = Math.max(highest, speed(kind, measure));
      }
      // The first measure that every kind has decides.
      if (lowest > 0) {
        for (Element kind : kinds) {
          if (speed(kind, measure) < SLOW_BELOW * highest) {
            slow.or(kind.mask("cpuset"));
          }
        }
        break;
      }
    }
    return slow;
  }

  /** 0 if unknown. */
  private static double speed(Element kind, String measure) {
    if (SLOW_TYPES.contains(kind.get(measure))) {
      return 1;
    }
    return FAST_TYPES.contains(kind.get(measure)) ? 2 : kind.amount(measure);
  }
}
