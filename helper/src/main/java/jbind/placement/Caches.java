package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.topology.Core;
import jbind.topology.Level;

/**
 * Keeps each of a domain's ranks inside one L3 cache, where that costs the smallest rank nothing.
 */
final class Caches {
  private Caches() {}

  static List<List<Core>> seats(List<List<Core>> domains, int[] shares) {
    int fewest = Domains.fewestCores(domains, shares);
    List<List<Core>> seats = new ArrayList<>();
    for (int i = 0; i < shares.length; i++) {
      List<Core> domain = domains.get(i);
      boolean fit = fit(domain, shares[i], fewest);
      seats.addAll(fit ? pack(domain, shares[i]) : EvenSeats.evenly(domain, shares[i]));
    }
    return seats;
  }

  /**
   * Whether there is a rank for every cache, and each rank can have {@code size} cores of one
   * cache.
   */
  static boolean fit(List<Core> domain, int ranks, int size) {
    List<List<Core>> caches = Level.L3.split(domain);
    int room = 0;
    for (List<Core> cache : caches) {
      room += cache.size() / size;
    }
    return caches.size() <= ranks && ranks <= room;
  }

  static List<List<Core>> pack(List<Core> domain, int ranks) {
    List<List<Core>> caches = Level.L3.split(domain);
    int[] shares = Domains.share(caches, ranks);
    List<List<Core>> seats = new ArrayList<>();
    for (int i = 0; i < shares.length; i++) {
      seats.addAll(EvenSeats.evenly(caches.get(i), shares[i]));
    }
    return seats;
  }
}
