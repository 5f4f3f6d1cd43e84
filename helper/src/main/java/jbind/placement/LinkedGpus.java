package jbind.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jbind.base.Limits;
import jbind.topology.Gpu;
import jbind.topology.GpuLink;

/**
 * Swaps GPUs between ranks until no swap would join a rank's GPUs better. More linked pairs come
 * first, then nearness to the cores, then the links' strength. No rank loses its last local GPU.
 */
final class LinkedGpus {
  /** Tiles and partitions of one card are closer than any link makes two cards. */
  private static final long SAME_CARD = Integer.MAX_VALUE;

  /** Every swap is a gain, so the search ends by itself. This only bounds its time. */
  private static final int MOST_ROUNDS = 16;

  private final long[][] strength;
  private final int[][] distance;
  private final int[] owner;

  private LinkedGpus(
      List<Gpu> gpus, List<GpuLink> links, List<GpuShares.Seat> seats, Distances distances) {
    strength = new long[gpus.size()][gpus.size()];
    distance = new int[seats.size()][gpus.size()];
    owner = new int[gpus.size()];
    int[] position = new int[Limits.GPUS];
    Arrays.fill(position, -1);
    for (int i = 0; i < owner.length; i++) {
      position[gpus.get(i).index()] = i;
    }
    for (GpuLink link : links) {
      join(position[link.from()], position[link.to()], link.strength());
    }
    for (int i = 0; i < owner.length; i++) {
      String address = gpus.get(i).attachment().address();
      for (int j = 0; j < i && !address.isEmpty(); j++) {
        join(i, j, address.equals(gpus.get(j).attachment().address()) ? SAME_CARD : 0);
      }
    }
    for (int rank = 0; rank < seats.size(); rank++) {
      for (int i = 0; i < owner.length; i++) {
        distance[rank][i] =
            distances.between(seats.get(rank).cores(), gpus.get(i).attachment().cpus());
      }
      for (Gpu gpu : seats.get(rank).gpus()) {
        owner[position[gpu.index()]] = rank;
      }
    }
  }

  /** Each of {@code gpus} must belong to exactly one of the seats. */
  static List<GpuShares.Seat> regroup(
      List<Gpu> gpus, List<GpuLink> links, List<GpuShares.Seat> seats, Distances distances) {
    LinkedGpus search = new LinkedGpus(gpus, links, seats, distances);
    int rounds = 0;
    while (rounds < MOST_ROUNDS && search.swapWhatGains()) {
      rounds++;
    }
    List<GpuShares.Seat> result = new ArrayList<>();
    for (GpuShares.Seat seat : seats) {
      result.add(new GpuShares.Seat(seat.cores(), new ArrayList<>()));
    }
    for (int i = 0; i < gpus.size(); i++) {
      result.get(search.owner[i]).gpus().add(gpus.get(i));
    }
    return rounds == 0 ? seats : GpuShares.localFirst(result, distances);
  }

  private void join(int one, int other, long link) {
    if (one >= 0 && other >= 0) {
      strength[one][other] = Math.max(strength[one][other], link);
      strength[other][one] = strength[one][other];
    }
  }

  private boolean swapWhatGains() {
    boolean swapped = false;
    // From the top, so that ranks tend to keep their first GPUs.
    for (int one = owner.length - 1; one >= 0; one--) {
      for (int other = one + 1; other < owner.length; other++) {
        if (owner[one] != owner[other] && gains(one, other)) {
          int rank = owner[one];
          owner[one] = owner[other];
          owner[other] = rank;
          swapped = true;
        }
      }
    }
    return swapped;
  }

  private boolean gains(int one, int other) {
    long[] gain = new long[3];
    return addGain(one, other, gain)
        && addGain(other, one, gain)
        && Arrays.compare(gain, new long[gain.length]) > 0;
  }

  /** Adds what a rank gains by the trade. Returns false if it would lose its last local GPU. */
  private boolean addGain(int given, int taken, long[] gain) {
    int rank = owner[given];
    boolean hasLocal = isLocal(rank, taken);
    for (int kept = 0; kept < owner.length; kept++) {
      if (kept != given && owner[kept] == rank) {
        gain[0] += Long.signum(strength[kept][taken]) - Long.signum(strength[kept][given]);
        gain[2] += strength[kept][taken] - strength[kept][given];
        hasLocal |= isLocal(rank, kept);
      }
    }
    gain[1] += distance[rank][given] - distance[rank][taken];
    return hasLocal || !isLocal(rank, given);
  }

  private boolean isLocal(int rank, int gpu) {
    return distance[rank][gpu] < Distances.FAR;
  }
}
