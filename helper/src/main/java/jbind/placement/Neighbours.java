package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.topology.Core;

/** The ranks whose cores a rank may borrow while they wait. */
public final class Neighbours {
  /** Each long region looks at all of them. The library has the same limit. */
  static final int MOST = 16;

  private static final int FARTHEST = 3;

  private Neighbours() {}

  /** The nearest come first. Among equals each rank starts after itself, so few want the same. */
  public static List<Rank> of(Rank rank, List<Rank> all) {
    List<Rank> nearest = new ArrayList<>();
    for (int distance = 0; distance <= FARTHEST; distance++) {
      for (int step = 1; step < all.size() && nearest.size() < MOST; step++) {
        Rank other = all.get((rank.index() + step) % all.size());
        if (distance(rank.cores().get(0), other.cores().get(0)) == distance) {
          nearest.add(other);
        }
      }
    }
    return nearest;
  }

  private static int distance(Core one, Core other) {
    if (one.domain() == other.domain()) {
      return one.cache() == other.cache() ? 0 : 1;
    }
    return one.socket() == other.socket() ? 2 : FARTHEST;
  }
}
