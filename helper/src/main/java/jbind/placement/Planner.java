package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.input.BadInputException;
import jbind.input.Limits;
import jbind.linux.IdSet;
import jbind.topology.Core;
import jbind.topology.Gpu;
import jbind.topology.Nic;
import jbind.topology.Node;

/**
 * Makes a plan that gives the worst-placed rank as much as it can have: shares ranks among domains,
 * then among caches, cuts the cores, and hands out devices and memory.
 *
 * <p>A <i>seat</i> is the list of cores that one rank will have.
 */
public final class Planner {
  private Planner() {}

  public static Plan plan(Node node, Allocation given, int ranks, Options options) {
    if (ranks < 1 || ranks > Limits.RANKS) {
      throw new BadInputException(
          "a node takes from 1 to " + Limits.RANKS + " ranks, not " + ranks);
    }
    Allocation allocation = options.isOff(Option.GPU) ? given.withGpus(List.of()) : given;
    List<Core> cores = usableCores(node, allocation, options);
    Distances distances = new Distances(node, cores);
    GpuShares gpus = new GpuShares(allocation, distances);

    List<GpuShares.Seat> seats = gpus.handOut(seats(cores, ranks, gpus, options));
    List<List<Nic>> nics = NicShares.handOut(node.nics(), seats, distances);
    MemoryShares memory = new MemoryShares(node, allocation.mems(), options.is(Option.MEM, "hbm"));

    List<Rank> placed = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      List<Core> used = hardwareThreads(seats.get(rank).cores(), options);
      int threads =
          options.has(Option.THREADS) ? options.number(Option.THREADS) : Cores.cpus(used).size();
      List<Gpu> own = seats.get(rank).gpus();
      placed.add(new Rank(rank, used, threads, own, nics.get(rank), memory.of(used)));
    }
    Findings findings = new Findings(cores, gpus, placed, options);
    return new Plan(placed, findings.warnings(), findings.reasons());
  }

  private static List<Core> usableCores(Node node, Allocation allocation, Options options) {
    IdSet cpus = allocation.cpus().and(Cores.unreserved(node, options));
    List<Core> cores = Cores.within(node.cores(), cpus);
    if (cores.isEmpty()) {
      throw new BadInputException(
          options.has(Option.RESERVE)
              ? "reserve leaves none of CPUs " + allocation.cpus() + "; reserve fewer cores"
              : "the allocation has no CPU; the node has " + node.cpus());
    }
    int smt = options.number(Option.SMT);
    int most = Cores.mostThreads(node.cores());
    if (smt > most) {
      throw new BadInputException(
          "smt:" + smt + " is more than this node's cores have; the most is smt:" + most);
    }
    return smt == 0 ? cores : Cores.limit(cores, smt);
  }

  private static List<List<Core>> seats(
      List<Core> cores, int ranks, GpuShares gpus, Options options) {
    if (ranks > cores.size()) {
      return Crowding.seats(cores, ranks);
    }
    List<List<Core>> domains = Level.NUMA.split(cores);
    boolean followGpus = gpus.any() && !options.isOff(Option.GPU_OPTIM);
    int[] shares =
        followGpus ? Domains.shareBeside(gpus, domains, ranks) : Domains.share(domains, ranks);
    List<List<Core>> confined = Caches.seats(domains, shares);
    if (ranks >= domains.size() || options.isOff(Option.GREEDY)) {
      return confined;
    }
    List<List<Core>> even = Cut.evenly(cores, ranks);
    boolean evenLosesGpus = followGpus && gpus.farRanks(even) > gpus.farRanks(confined);
    return Spanning.tidy(evenLosesGpus ? Spanning.grow(confined, cores) : even, domains);
  }

  /** The CPUs of a seat that its threads need: one per core, and fast cores alone if they do. */
  private static List<Core> hardwareThreads(List<Core> seat, Options options) {
    int threads = options.number(Option.THREADS);
    List<Core> fast = Cores.ofKind(seat, false);
    List<Core> cores = threads > 0 && threads <= fast.size() ? fast : seat;
    if (options.has(Option.SMT)) {
      return cores;
    }
    int smt = 1;
    while (smt < Cores.mostThreads(cores) && Cores.cpus(Cores.limit(cores, smt)).size() < threads) {
      smt++;
    }
    return Cores.limit(cores, smt);
  }
}
