package jbind.tune;

import java.util.List;
import java.util.Random;
import jbind.options.MemoryMode;
import jbind.options.Options;
import jbind.placement.Rank;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;

/**
 * A made-up MPI and OpenMP program, whose time follows from its plan and from traits drawn at
 * random. Some effects are smooth. Others have no pattern that a search could follow.
 */
final class ModelProgram {
  private final long seed;
  private final double serialShare;
  private final double messageShare;
  private final double memoryShare;
  private final double smtYield;
  private final double migrationCost;
  private final double cacheCost;
  private final double gpuShare;
  private final double gpuOverlap;
  private final double balancingCost;
  private final boolean touchesFirstInParallel;

  ModelProgram(long seed) {
    this.seed = seed;
    // Neighbouring seeds would give all programs nearly the same first trait.
    Random random = chance(0);
    serialShare = between(random, 0.0005, 0.05);
    messageShare = between(random, 0.02, 0.8);
    memoryShare = random.nextDouble(0.05, 0.8);
    smtYield = random.nextDouble(0.85, 1.35);
    migrationCost = random.nextDouble(-0.04, 0.12);
    cacheCost = random.nextDouble(0, 0.15);
    gpuShare = random.nextDouble(0.2, 2);
    gpuOverlap = random.nextDouble(0, 0.4);
    balancingCost = random.nextDouble(-0.03, 0.05);
    touchesFirstInParallel = random.nextBoolean();
  }

  private static double between(Random random, double least, double most) {
    return least * Math.pow(most / least, random.nextDouble());
  }

  /** One count in twenty fails, as when a grid cannot be divided. */
  boolean failsWith(int ranks) {
    return chance(-ranks).nextInt(20) == 0;
  }

  /** Without noise. The ranks are all alike on the nodes that this is used for. */
  double seconds(List<Rank> ranks, Options options, int nodeCores, int nodeGpus) {
    Rank rank = ranks.get(0);
    List<Core> cores = rank.cores();
    int count = ranks.size();
    double busyCores = Math.min(nodeCores, count * cores.size());
    boolean smt = count * rank.threads() > busyCores;
    double work = nodeCores / busyCores;
    int domains = Cores.parts(cores, Level.NUMA).cardinality();
    double remote = 1 - 1.0 / domains;
    double memory =
        options.memoryMode() == MemoryMode.INTERLEAVE
            ? 1 + 0.6 * remote
            : 1 + (touchesFirstInParallel ? (options.pinsThreads() ? 0.1 : 0.4) : 1.5) * remote;
    double time = work * ((1 - memoryShare) / (smt ? smtYield : 1) + memoryShare * memory);
    time *= 1 + serialShare * (rank.threads() - 1);
    time *= 1 + cacheCost * Math.log(Cores.parts(cores, Level.L3).cardinality());
    time *= options.pinsThreads() ? 1 : 1 + migrationCost * (1 - 1.0 / rank.threads());
    time *= options.memoryMode() == MemoryMode.LOCAL ? 1 + balancingCost : 1;
    time += messageShare * (Math.cbrt(count / 128.0) + count / 256.0) / 2;
    if (nodeGpus > 0) {
      double sharing = (double) count / nodeGpus;
      time +=
          gpuShare
              * (sharing < 1
                  ? Math.pow(sharing, -0.5)
                  : 1 - gpuOverlap * (1 - 1 / sharing) + 0.04 * (sharing - 1));
    }
    double division = 0.04 * chance(count).nextGaussian();
    double quirk = 0.01 * chance((count + ":" + options).hashCode()).nextGaussian();
    return 60 * time * Math.exp(division + quirk);
  }

  private Random chance(int what) {
    return new Random(new Random(seed * 1_000_003 + what).nextLong());
  }
}
