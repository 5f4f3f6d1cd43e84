package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.read.Inventory.ListedCore;
import jbind.topology.read.Inventory.Numa;

/** Puts each core in its socket, domain and cache. */
final class CoreNumbers {
  private CoreNumbers() {}

  /** {@code slow} has the CPUs of a hybrid processor's efficiency cores. */
  static List<Core> of(Inventory inventory, BitSet slow) {
    List<ListedCore> seats = inventory.seats();
    List<BitSet> domains = domains(inventory.numas);
    int[] domainOf = new int[seats.size()];
    for (int i = 0; i < domainOf.length; i++) {
      domainOf[i] = domains.size() - 1;
      while (domainOf[i] >= 0 && !domains.get(domainOf[i]).get(seats.get(i).cpus().get(0))) {
        domainOf[i]--;
      }
    }
    borrowFromNeighbours(domainOf, seats);

    Map<Object, Integer> sockets = new HashMap<>();
    Map<Object, Integer> domainNumbers = new HashMap<>();
    Map<Object, Integer> caches = new HashMap<>();
    List<Core> cores = new ArrayList<>();
    for (int i = 0; i < domainOf.length; i++) {
      ListedCore seat = seats.get(i);
      cores.add(
          new Core(
              IdSet.of(seat.cpus()),
              number(sockets, seat.socket()),
              number(domainNumbers, domainOf[i]),
              number(caches, seat.cache()),
              slow.get(seat.cpus().get(0))));
    }
    return cores;
  }

  /** Gives each core whose value is -1 that of a neighbour, on its own socket if one has any. */
  static void borrowFromNeighbours(int[] values, List<ListedCore> seats) {
    for (boolean anySocket : new boolean[] {false, true}) {
      for (int step : new int[] {1, -1}) {
        for (int i = step > 0 ? 1 : values.length - 2; i >= 0 && i < values.length; i += step) {
          boolean near = anySocket || seats.get(i).socket().equals(seats.get(i - step).socket());
          if (values[i] < 0 && near) {
            values[i] = values[i - step];
          }
        }
      }
    }
  }

  /**
   * A domain is a NUMA node's set of CPUs, if that is not empty and contains no other node's set.
   */
  private static List<BitSet> domains(List<Numa> numas) {
    Set<BitSet> sets = new LinkedHashSet<>();
    for (Numa numa : numas) {
      if (!numa.cpus().isEmpty()) {
        sets.add(numa.cpus());
      }
    }
    List<BitSet> domains = new ArrayList<>();
    for (BitSet set : sets) {
      int held = 0;
      for (BitSet other : sets) {
        if (set.get(other.length() - 1)) {
          BitSet outside = (BitSet) other.clone();
          outside.andNot(set);
          held += outside.isEmpty() ? 1 : 0;
        }
      }
      if (held == 1) {
        domains.add(set);
      }
    }
    return domains;
  }

  private static int number(Map<Object, Integer> numbers, Object part) {
    numbers.putIfAbsent(part, numbers.size());
    return numbers.get(part);
  }
}
