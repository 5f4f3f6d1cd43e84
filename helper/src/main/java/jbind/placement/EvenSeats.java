package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;

/** Cuts a row of cores into seats that differ by one core at most. */
final class EvenSeats {
  private EvenSeats() {}

  /** On a hybrid CPU the fast cores are shared evenly, and the slow ones make up the sizes. */
  static List<List<Core>> evenly(List<Core> cores, int ranks) {
    List<Core> fast = Cores.ofKind(cores, false);
    if (ranks == 0 || fast.isEmpty() || fast.size() == cores.size()) {
      return inOrder(cores, ranks);
    }
    List<List<Core>> seats = inOrder(fast, ranks);
    List<Core> slow = Cores.ofKind(cores, true);
    int[] wanted = levelUp(seats, slow.size());
    for (int rank = 0, next = 0; rank < ranks; next += wanted[rank++]) {
      seats.get(rank).addAll(slow.subList(next, next + wanted[rank]));
    }
    return seats;
  }

  /**
   * Deals out {@code spare} cores, and returns each seat's number. Smaller seats, then later ones,
   * go first.
   */
  static int[] levelUp(List<List<Core>> seats, int spare) {
    int[] added = new int[seats.size()];
    int left = spare;
    for (int size = 1; left > 0; size++) {
      for (int rank = added.length - 1; rank >= 0 && left > 0; rank--) {
        if (seats.get(rank).size() + added[rank] < size) {
          added[rank]++;
          left--;
        }
      }
    }
    return added;
  }

  /** The odd cores go to the first ranks, except where that would step over a boundary. */
  private static List<List<Core>> inOrder(List<Core> cores, int ranks) {
    List<List<Core>> seats = new ArrayList<>();
    int start = 0;
    for (int left = ranks; left > 0; left--) {
      int end = start + (cores.size() - start) / left;
      boolean odd = (cores.size() - start) % left > 0;
      if (odd && boundary(cores, end + 1) >= boundary(cores, end)) {
        end++;
      }
      seats.add(new ArrayList<>(cores.subList(start, end)));
      start = end;
    }
    return seats;
  }

  /** Counts the boundaries, of caches, domains and sockets, that lie just before this position. */
  private static int boundary(List<Core> cores, int position) {
    int levels = 0;
    if (position > 0 && position < cores.size()) {
      for (Level level : Level.values()) {
        levels += level.of(cores.get(position - 1)) == level.of(cores.get(position)) ? 0 : 1;
      }
    }
    return levels;
  }
}
