package jbind.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Cores;

/** More ranks than cores: every core is used before any is shared, and then every CPU. */
final class Crowding {
  private Crowding() {}

  static List<List<Core>> seats(List<Core> cores, int ranks) {
    int[] shares = share(cores, ranks);
    List<List<Core>> seats = new ArrayList<>();
    for (int i = 0; i < shares.length; i++) {
      int[] cpus = cores.get(i).cpus().toArray();
      for (int rank = 0; rank < shares[i]; rank++) {
        int first = rank * cpus.length / shares[i];
        int end = Math.max(first + 1, (rank + 1) * cpus.length / shares[i]);
        IdSet own = IdSet.of(Arrays.copyOfRange(cpus, first, end));
        seats.add(List.of(Cores.narrow(cores.get(i), own)));
      }
    }
    return seats;
  }

  /** Deals a rank to each core's first CPU, then to each second; the last round is spread out. */
  private static int[] share(List<Core> cores, int ranks) {
    int[] shares = new int[cores.size()];
    int threads = Cores.mostThreads(cores);
    for (int left = ranks, thread = 0; left > 0; thread = (thread + 1) % threads) {
      List<Integer> round = new ArrayList<>();
      for (int i = 0; i < shares.length; i++) {
        if (cores.get(i).cpus().size() > thread) {
          round.add(i);
        }
      }
      int dealt = Math.min(left, round.size());
      for (int i = 0; i < dealt; i++) {
        shares[round.get(i * round.size() / dealt)]++;
      }
      left -= dealt;
    }
    return shares;
  }
}
