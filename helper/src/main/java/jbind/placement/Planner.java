package jbind.placement;

import java.util.ArrayList;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.options.GpuMode;
import jbind.options.MemoryMode;
import jbind.options.Option;
import jbind.options.Options;
import jbind.topology.Core;
import jbind.topology.Cores;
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
  private final Node node;
  private final Allocation allocation;
  private final int ranks;
  private final Options options;
  private final List<Core> cores;
  private final Layout layout;
  private final boolean keepsMasks;

  private Planner(Node node, Allocation allocation, int ranks, Options options) {
    this.node = node;
    this.allocation = allocation;
    this.ranks = ranks;
    this.options = options;
    IdSet usable = allocation.cpus().and(options.reservation().unreserved(node));
    cores = usableCores(usable);
    Layout asked = allocation.layout();
    // The option smt says how many CPUs a rank has of its cores, whatever was asked for.
    layout =
        options.has(Option.SMT)
            ? new Layout(0, asked.leastCores(), asked.masks(), asked.alternatesSockets())
            : asked;
    keepsMasks = !layout.masks().isEmpty() && usable.containsAll(IdSet.union(layout.masks()));
  }

  public static Plan plan(Node node, Allocation given, int ranks, Options options) {
    if (ranks < 1 || ranks > Limits.RANKS) {
      throw new BadInputException(
          "a node takes from 1 to " + Limits.RANKS + " ranks, not " + ranks);
    }
    Allocation allocation = options.gpuMode() == GpuMode.OFF ? given.withGpus(List.of()) : given;
    Planner planner = new Planner(node, allocation, ranks, options);
    Plan plan = planner.plan();
    if (planner.isBetterWithoutIsolated(plan)) {
      IdSet balanced = allocation.cpus().minus(allocation.limits().isolated());
      return new Planner(node, allocation.withCpus(balanced), ranks, options).plan();
    }
    return plan;
  }

  private Plan plan() {
    Distances distances = new Distances(node, cores);
    GpuShares gpus = new GpuShares(allocation, distances);
    List<GpuShares.Seat> seats =
        keepsMasks
            ? gpus.handOutInPlace(seatsOfMasks())
            : gpus.handOut(new Seating(cores, ranks, gpus, layout, options).seats());
    List<List<Nic>> nics = NicShares.handOut(node.nics(), seats, distances);
    MemoryShares memory =
        new MemoryShares(node, allocation.mems(), options.memoryMode() == MemoryMode.HBM);

    List<Rank> placed = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      List<Core> seat = seats.get(rank).cores();
      List<Core> used = keepsMasks ? seat : hardwareThreads(withoutMixing(seat));
      List<Gpu> own = seats.get(rank).gpus();
      placed.add(new Rank(rank, used, threads(used), own, nics.get(rank), memory.of(used)));
    }
    Findings findings = new Findings(cores, gpus, placed, options, allocation);
    return new Plan(placed, findings.warnings(), findings.reasons());
  }

  private List<Core> usableCores(IdSet usable) {
    List<Core> within = Cores.within(node.cores(), usable);
    if (within.isEmpty()) {
      throw new BadInputException(
          options.has(Option.RESERVE)
              ? "reserve leaves none of CPUs " + allocation.cpus() + "; reserve fewer cores"
              : "the allocation has no CPU; the node has " + node.cpus());
    }
    int smt = options.smt();
    int most = Cores.mostThreads(node.cores());
    if (smt > most) {
      throw new BadInputException(
          "smt:" + smt + " is more than this node's cores have; the most is smt:" + most);
    }
    return limitedBySmt(within);
  }

  private List<Core> limitedBySmt(List<Core> all) {
    return options.has(Option.SMT) ? Cores.limit(all, options.smt()) : all;
  }

  private List<List<Core>> seatsOfMasks() {
    List<List<Core>> seats = new ArrayList<>();
    for (IdSet mask : layout.masks()) {
      seats.add(limitedBySmt(Cores.within(node.cores(), mask)));
    }
    return seats;
  }

  /**
   * Narrows a seat to the CPUs that its threads need. Slow cores are left out if the fast ones are
   * enough.
   */
  private List<Core> hardwareThreads(List<Core> seat) {
    int threads = options.threads();
    int wanted = Math.max(threads, layout.leastCpus());
    List<Core> fast = Cores.ofKind(seat, false);
    List<Core> chosen = threads > 0 && wanted <= fast.size() ? fast : seat;
    if (options.has(Option.SMT)) {
      return chosen;
    }
    int smt = 1;
    while (smt < Cores.mostThreads(chosen)
        && Cores.cpus(Cores.limit(chosen, smt)).size() < wanted) {
      smt++;
    }
    return Cores.limit(chosen, smt);
  }

  private int threads(List<Core> used) {
    if (options.threads() > 0) {
      return options.threads();
    }
    int cpus = Cores.cpus(used).size();
    int wanted = options.has(Option.SMT) ? cpus : Math.max(used.size(), layout.leastCpus());
    return Math.min(Math.min(wanted, cpus), Math.max(1, allocation.limits().threads() / ranks));
  }

  /** Pinned threads need no balancing, so they may use any CPU. */
  private boolean needsBalancing() {
    return !keepsMasks && !options.pinsThreads();
  }

  private List<Core> withoutMixing(List<Core> seat) {
    if (!needsBalancing() || allocation.limits().isolated().isEmpty()) {
      return seat;
    }
    IdSet balanced = Cores.cpus(seat).minus(allocation.limits().isolated());
    return balanced.isEmpty() ? seat : Cores.within(seat, balanced);
  }

  /** Isolated CPUs suit ranks of one CPU each. Larger ranks avoid them if the rest has room. */
  private boolean isBetterWithoutIsolated(Plan plan) {
    IdSet isolated = allocation.limits().isolated();
    IdSet cpus = Cores.cpus(cores);
    if (!needsBalancing() || !cpus.intersects(isolated)) {
      return false;
    }
    boolean anyLarge = false;
    for (Rank rank : plan.ranks()) {
      anyLarge |= rank.cpus().size() > 1;
    }
    return anyLarge && Cores.within(cores, cpus.minus(isolated)).size() >= ranks;
  }
}
