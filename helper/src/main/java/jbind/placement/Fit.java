package jbind.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jbind.base.IdSet;
import jbind.options.GpuMode;
import jbind.options.Options;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;
import jbind.topology.Node;

/**
 * A number of equal ranks that suits an allocation.
 *
 * @param gpus those that the ranks have between them
 * @param within the smallest kind of part that holds each rank
 * @param spareCores those left over when every rank runs {@code threads} threads
 */
public record Fit(int ranks, int threads, int gpus, Level within, int spareCores) {
  /**
   * The counts that use every core and share cores, domains and GPUs evenly, without a warning. One
   * rank for each GPU is listed whatever it leaves over, since that is how most GPU programs run.
   */
  public static List<Fit> all(Node node, Allocation allocation, Options options) {
    IdSet usable = allocation.cpus().and(options.reservation().unreserved(node));
    List<Core> cores = Assistants.without(node, Cores.within(node.cores(), usable), 1);
    Allocation used =
        options.gpuMode() == GpuMode.OFF ? allocation.withGpus(List.of()) : allocation;
    int gpus = used.gpus().size();
    List<Fit> fits = new ArrayList<>();
    for (int ranks = 1; ranks <= cores.size(); ranks++) {
      boolean even = cores.size() % ranks == 0 && (gpus % ranks == 0 || ranks % gpus == 0);
      if (even || ranks == gpus) {
        Plan plan = Planner.place(node, used, ranks, options);
        Fit fit = of(plan.ranks(), cores.size(), gpus);
        if (ranks == gpus
            || (fit.spareCores == 0 && plan.warnings().isEmpty() && tidy(plan.ranks(), cores))) {
          fits.add(fit);
        }
      }
    }
    return fits;
  }

  private static Fit of(List<Rank> ranks, int cores, int gpus) {
    int threads = ranks.stream().mapToInt(Rank::threads).min().orElseThrow();
    int fewest = ranks.stream().mapToInt(rank -> rank.cores().size()).min().orElseThrow();
    // An L3 can span domains, and is then not the smaller of the two.
    Level within =
        Arrays.stream(Level.values())
            .filter(level -> inOne(ranks, level) && (level != Level.L3 || inOne(ranks, Level.NUMA)))
            .findFirst()
            .orElseThrow();
    int spare = cores - ranks.size() * Math.min(threads + ranks.get(0).spareCores(), fewest);
    return new Fit(ranks.size(), threads, gpus, within, spare);
  }

  private static boolean inOne(List<Rank> ranks, Level level) {
    return ranks.stream().allMatch(rank -> Cores.parts(rank.cores(), level).cardinality() == 1);
  }

  /** Whether each rank keeps to one domain, or no domain is shared between ranks. */
  private static boolean tidy(List<Rank> ranks, List<Core> cores) {
    int visits = ranks.stream().mapToInt(rank -> Level.NUMA.split(rank.cores()).size()).sum();
    return visits == ranks.size() || visits == Level.NUMA.split(cores).size();
  }
}
