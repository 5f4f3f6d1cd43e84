package jbind.placement;

import java.util.List;
import java.util.PriorityQueue;
import jbind.topology.Core;

/**
 * Shares ranks among domains, or among the caches of one. Each rank in turn goes where it would
 * have the most cores, which leaves the smallest rank as large as it can be. That still holds when
 * a rank may only go where the GPUs can be re-dealt to keep everyone's local.
 */
final class Domains {
  /**
   * A domain's offer to take one more rank. Equal offers go to the sockets in turn.
   *
   * @param ranks how many it would then have
   * @param place its position among its socket's domains
   */
  private record Offer(int domain, int cores, int ranks, int place) implements Comparable<Offer> {
    @Override
    public int compareTo(Offer other) {
      int fewer = other.cores * ranks - cores * other.ranks;
      return fewer != 0
          ? fewer
          : place != other.place ? place - other.place : domain - other.domain;
    }
  }

  private final List<List<Core>> domains;
  private final int[] shares;
  private int placed;

  private Domains(List<List<Core>> domains) {
    this.domains = domains;
    shares = new int[domains.size()];
  }

  /** How many ranks each domain takes. There must be a core for each rank. */
  static int[] share(List<List<Core>> domains, int ranks) {
    Domains all = new Domains(domains);
    all.fill(ranks, 1, null);
    return all.shares;
  }

  /** As {@link #share}, with every rank beside a GPU if that can be, and otherwise most of them. */
  static int[] shareBeside(GpuShares gpus, List<List<Core>> domains, int ranks) {
    Domains local = new Domains(domains);
    if (local.fill(ranks, 1, gpus.localSupply(domains, ranks))) {
      return local.shares;
    }
    // Some rank is far from its GPU whatever we do, so no rank gives up cores for locality.
    int size = fewestCores(domains, share(domains, ranks));
    Domains mixed = new Domains(domains);
    mixed.fill(ranks, size, gpus.localSupply(domains, ranks));
    mixed.fill(ranks, size, null);
    return mixed.shares;
  }

  static boolean fitBeside(GpuShares gpus, List<List<Core>> domains, int ranks) {
    return new Domains(domains).fill(ranks, 1, gpus.localSupply(domains, ranks));
  }

  static int fewestCores(List<List<Core>> domains, int[] shares) {
    int fewest = Integer.MAX_VALUE;
    for (int i = 0; i < shares.length; i++) {
      if (shares[i] > 0) {
        fewest = Math.min(fewest, domains.get(i).size() / shares[i]);
      }
    }
    return fewest;
  }

  /** Adds ranks of at least {@code size} cores; says whether all fit. The GPUs may be null. */
  private boolean fill(int ranks, int size, Transport gpus) {
    PriorityQueue<Offer> offers = new PriorityQueue<>();
    for (int i = 0, place = 0; i < shares.length; i++) {
      place = i > 0 && socket(i) == socket(i - 1) ? place + 1 : 0;
      offers.add(new Offer(i, domains.get(i).size(), shares[i] + 1, place));
    }
    while (placed < ranks && !offers.isEmpty()) {
      Offer best = offers.remove();
      if (best.ranks * size <= best.cores && (gpus == null || gpus.send(best.domain, 1) == 1)) {
        shares[best.domain]++;
        placed++;
        offers.add(new Offer(best.domain, best.cores, best.ranks + 1, best.place));
      }
    }
    return placed == ranks;
  }

  private int socket(int domain) {
    return domains.get(domain).get(0).socket();
  }
}
