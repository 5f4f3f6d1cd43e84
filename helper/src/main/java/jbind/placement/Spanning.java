package jbind.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;

/** Fewer ranks than domains: seats may cross domains, so that the whole allocation is used. */
final class Spanning {
  private Spanning() {}

  /** Adds the unused cores to the smallest seats, from their own socket as far as that goes. */
  static List<List<Core>> grow(List<List<Core>> seats, List<Core> cores) {
    Deque<Core> spare = unused(cores, seats);
    int[] wanted = EvenSeats.levelUp(seats, spare.size());
    for (Level level : List.of(Level.SOCKET, Level.NODE)) {
      for (int rank = 0; rank < wanted.length; rank++) {
        List<Core> seat = seats.get(rank);
        for (Iterator<Core> next = spare.iterator(); wanted[rank] > 0 && next.hasNext(); ) {
          Core core = next.next();
          if (level.of(core) == level.of(seat.get(0))) {
            seat.add(core);
            next.remove();
            wanted[rank]--;
          }
        }
      }
    }
    return seats;
  }

  /** Packs the seats that lie within one domain into its caches. The others keep their sizes. */
  static List<List<Core>> tidy(List<List<Core>> seats, List<List<Core>> domains) {
    int fewest = Integer.MAX_VALUE;
    List<List<Core>> confined = new ArrayList<>();
    List<List<Core>> spanning = new ArrayList<>();
    for (List<Core> seat : seats) {
      fewest = Math.min(fewest, seat.size());
      (Cores.parts(seat, Level.NUMA).cardinality() == 1 ? confined : spanning).add(seat);
    }
    for (List<Core> domain : domains) {
      List<List<Core>> residents = new ArrayList<>();
      boolean split = false;
      for (List<Core> seat : confined) {
        if (seat.get(0).domain() == domain.get(0).domain()) {
          residents.add(seat);
          split |= Cores.parts(seat, Level.L3).cardinality() > 1;
        }
      }
      if (split && Caches.fit(domain, residents.size(), fewest)) {
        repack(domain, residents, spanning);
      }
    }
    return seats;
  }

  private static void repack(
      List<Core> domain, List<List<Core>> residents, List<List<Core>> visitors) {
    List<List<Core>> packed = Caches.pack(domain, residents.size());
    Deque<Core> spare = unused(domain, packed);
    for (List<Core> visitor : visitors) {
      for (int i = 0; i < visitor.size(); i++) {
        if (visitor.get(i).domain() == domain.get(0).domain()) {
          visitor.set(i, spare.isEmpty() ? takeFromLargest(packed) : spare.remove());
        }
      }
    }
    for (int i = 0; i < packed.size(); i++) {
      residents.get(i).clear();
      residents.get(i).addAll(packed.get(i));
    }
  }

  private static Core takeFromLargest(List<List<Core>> seats) {
    List<Core> largest = seats.get(0);
    for (List<Core> seat : seats) {
      largest = seat.size() >= largest.size() ? seat : largest;
    }
    return largest.remove(largest.size() - 1);
  }

  private static Deque<Core> unused(List<Core> cores, List<List<Core>> seats) {
    List<Core> seated = new ArrayList<>();
    for (List<Core> seat : seats) {
      seated.addAll(seat);
    }
    return new ArrayDeque<>(Cores.within(cores, Cores.cpus(cores).minus(Cores.cpus(seated))));
  }
}
