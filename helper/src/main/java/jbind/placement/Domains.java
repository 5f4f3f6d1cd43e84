package jbind.placement;

import java.util.List;
import jbind.topology.Core;

/**
 * Shares ranks among domains, or among the caches of one. Each rank in turn goes where it would
 * have the most cores, which leaves the smallest rank as large as it can be. That still holds when
 * a rank may only go where the GPUs can be re-dealt to keep everyone's local.
 */
final class Domains {
  private final List<List<Core>> domains;
  private final int[] shares;
  private final int[] ranksOnSocket;
  private int placed;

  private Domains(List<List<Core>> domains) {
    this.domains = domains;
    shares = new int[domains.size()];
    int sockets = 0;
    for (int i = 0; i < shares.length; i++) {
      sockets = Math.max(sockets, socket(i) + 1);
    }
    ranksOnSocket = new int[sockets];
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
    boolean[] full = new boolean[shares.length];
    while (placed < ranks) {
      int best = -1;
      for (int i = 0; i < shares.length; i++) {
        if (!full[i] && (shares[i] + 1) * size <= cores(i) && (best < 0 || roomier(i, best))) {
          best = i;
        }
      }
      if (best < 0) {
        return false;
      }
      full[best] = gpus != null && gpus.send(best, 1) == 0;
      if (!full[best]) {
        shares[best]++;
        ranksOnSocket[socket(best)]++;
        placed++;
      }
    }
    return true;
  }

  private boolean roomier(int one, int other) {
    int lead = cores(one) * (shares[other] + 1) - cores(other) * (shares[one] + 1);
    return lead != 0 ? lead > 0 : ranksOnSocket[socket(one)] < ranksOnSocket[socket(other)];
  }

  private int cores(int domain) {
    return domains.get(domain).size();
  }

  private int socket(int domain) {
    return domains.get(domain).get(0).socket();
  }
}
