package jbind.placement;

import java.util.List;
import jbind.options.Option;
import jbind.options.Options;
import jbind.topology.Core;
import jbind.topology.Cores;

/**
 * Decides how many CPUs of its cores a rank has, and how many threads it starts.
 *
 * @param leastCpus what the scheduler was asked to give each rank, or 0
 * @param mostThreads a rank's share of the CPU quota
 */
record HardwareThreads(Options options, int leastCpus, int mostThreads) {
  /**
   * Narrows a seat to the CPUs that its threads need. Slow cores are left out if the fast ones are
   * enough.
   */
  List<Core> narrow(List<Core> seat) {
    int threads = options.threads();
    List<Core> fast = Cores.ofKind(seat, false);
    boolean fastSuffice =
        threads > 0
            && !options.sizesRanks()
            && Math.max(threads + options.spareCores(), leastCpus) <= fast.size();
    List<Core> chosen = fastSuffice ? fast : seat;
    if (options.has(Option.SMT)) {
      return chosen;
    }
    int smt = 1;
    while (smt < Cores.mostThreads(chosen) && !isEnough(Cores.limit(chosen, smt))) {
      smt++;
    }
    return Cores.limit(chosen, smt);
  }

  private boolean isEnough(List<Core> seat) {
    return Cores.cpus(seat).size() >= leastCpus
        && Cores.cpus(working(seat)).size() >= options.threads();
  }

  /** A rank keeps one core for its threads, however many it was to spare. */
  int spareCores(List<Core> seat) {
    return Math.min(options.spareCores(), seat.size() - 1);
  }

  private List<Core> working(List<Core> seat) {
    return seat.subList(0, seat.size() - spareCores(seat));
  }

  int threads(List<Core> used) {
    if (options.threads() > 0) {
      return options.threads();
    }
    List<Core> working = working(used);
    int cpus = Cores.cpus(working).size();
    boolean everyCpu = options.has(Option.SMT) || options.has(Option.CPUS);
    int wanted = everyCpu ? cpus : Math.max(working.size(), leastCpus);
    return Math.min(Math.min(wanted, cpus), mostThreads);
  }
}
