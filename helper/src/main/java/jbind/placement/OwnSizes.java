package jbind.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;

/**
 * Gives ranks the numbers of cores that the user asked for, each as near as can be to the seat that
 * the planner would have given it. The largest ranks choose first, so that they stay in one piece.
 */
final class OwnSizes {
  /** The cores that are in one domain and one cache, and how many of them are not yet promised. */
  private static final class Pool {
    final List<Core> cores;
    final Core first;
    int free;

    Pool(List<Core> all) {
      cores = Cores.ofKind(all, false);
      cores.addAll(Cores.ofKind(all, true));
      first = all.get(0);
      free = all.size();
    }
  }

  private final List<Pool> pools = new ArrayList<>();

  private OwnSizes(List<Core> cores) {
    for (List<Core> domain : Level.NUMA.split(cores)) {
      for (List<Core> cache : Level.L3.split(domain)) {
        pools.add(new Pool(cache));
      }
    }
  }

  static int fewestCores(List<List<Core>> seats) {
    int fewest = Integer.MAX_VALUE;
    for (List<Core> seat : seats) {
      fewest = Math.min(fewest, seat.size());
    }
    return fewest;
  }

  /** Cuts every seat down to the size of the smallest. */
  static List<List<Core>> equalized(List<Core> cores, List<List<Core>> seats) {
    int fewest = fewestCores(seats);
    int most = 0;
    boolean plain = Cores.ofKind(cores, true).isEmpty();
    for (List<Core> seat : seats) {
      most = Math.max(most, seat.size());
      plain &= Cores.parts(seat, Level.NUMA).cardinality() == 1;
    }
    if (fewest == most) {
      return seats;
    }
    int[] sizes = new int[seats.size()];
    List<List<Core>> trimmed = new ArrayList<>();
    for (int rank = 0; rank < sizes.length; rank++) {
      sizes[rank] = fewest;
      trimmed.add(seats.get(rank).subList(0, fewest));
    }
    // Cutting anew leaves no gaps between ranks, but would not share out fast cores or domains.
    return plain && fewest * sizes.length <= cores.size() ? cut(cores, seats, sizes) : trimmed;
  }

  /** The sizes must add up to no more than the cores. */
  static List<List<Core>> cut(List<Core> cores, List<List<Core>> homes, int[] sizes) {
    OwnSizes node = new OwnSizes(cores);
    Map<Integer, List<Integer>> largestFirst = new TreeMap<>();
    List<List<Pool>> promises = new ArrayList<>();
    for (int rank = 0; rank < sizes.length; rank++) {
      Cores.listAt(largestFirst, -sizes[rank]).add(rank);
      promises.add(List.of());
    }
    for (List<Integer> ranks : largestFirst.values()) {
      for (int rank : ranks) {
        promises.set(rank, node.promise(homes.get(rank), sizes[rank]));
      }
    }
    List<List<Core>> seats = new ArrayList<>();
    for (List<Pool> promised : promises) {
      List<Core> seat = new ArrayList<>();
      for (Pool pool : promised) {
        seat.add(pool.cores.remove(0));
      }
      seats.add(seat);
    }
    return seats;
  }

  /** Returns the pool of each core that the rank will have. */
  private List<Pool> promise(List<Core> home, int size) {
    List<Pool> promised = new ArrayList<>();
    for (Pool pool : smallestPartWithRoom(home, size)) {
      for (; pool.free > 0 && promised.size() < size; pool.free--) {
        promised.add(pool);
      }
    }
    return promised;
  }

  /** A cache or else a domain at home comes first; then one elsewhere; then a socket; then all. */
  private List<Pool> smallestPartWithRoom(List<Core> home, int size) {
    List<Pool> outwards = outwardsFrom(home);
    BitSet homeDomains = Cores.parts(home, Level.NUMA);
    for (boolean atHome : new boolean[] {true, false}) {
      for (Pool pool : outwards) {
        if (pool.free >= size && homeDomains.get(pool.first.domain()) == atHome) {
          return List.of(pool);
        }
      }
      List<Pool> domain = firstWithRoom(outwards, Level.NUMA, size);
      if (!domain.isEmpty() && homeDomains.get(domain.get(0).first.domain()) == atHome) {
        return domain;
      }
    }
    List<Pool> socket = firstWithRoom(outwards, Level.SOCKET, size);
    return socket.isEmpty() ? outwards : socket;
  }

  /** The pools of the first such part that has room, or none. */
  private static List<Pool> firstWithRoom(List<Pool> pools, Level level, int size) {
    Map<Integer, Integer> room = new TreeMap<>();
    for (Pool pool : pools) {
      room.put(level.of(pool.first), room.getOrDefault(level.of(pool.first), 0) + pool.free);
    }
    List<Pool> part = new ArrayList<>();
    for (Pool pool : pools) {
      int number = level.of(pool.first);
      if (part.isEmpty() ? room.get(number) >= size : number == level.of(part.get(0).first)) {
        part.add(pool);
      }
    }
    return part;
  }

  /** The pools with room: the seat's own, then the rest of its domains, sockets and node. */
  private List<Pool> outwardsFrom(List<Core> home) {
    BitSet caches = Cores.parts(home, Level.L3);
    BitSet domains = Cores.parts(home, Level.NUMA);
    BitSet sockets = Cores.parts(home, Level.SOCKET);
    Map<Integer, List<Pool>> rings = new TreeMap<>();
    for (Pool pool : pools) {
      int ring = sockets.get(pool.first.socket()) ? 2 : 3;
      if (domains.get(pool.first.domain())) {
        ring = caches.get(pool.first.cache()) ? 0 : 1;
      }
      if (pool.free > 0) {
        Cores.listAt(rings, ring).add(pool);
      }
    }
    List<Pool> outwards = new ArrayList<>();
    for (List<Pool> ring : rings.values()) {
      outwards.addAll(ring);
    }
    return outwards;
  }
}
