package jbind.account;

import static jbind.account.Use.CROWDED;
import static jbind.account.Use.START_UP;

import java.util.ArrayList;
import java.util.List;

/** Chooses the causes that are worth acting on. */
final class Causes {
  /** Any MPI takes a moment to start, and no advice would shorten that. */
  private static final double NOTABLE_START_UP_SECONDS = 1;

  /**
   * Threads that spin in a program's own locks pass for work, so this many for each core are a
   * finding whatever share was seen. Processes seldom wait so, and a pipeline has several.
   */
  private static final double TOO_MANY_THREADS = 1.8;

  private static final double TOO_MANY_PROCESSES = 3.5;

  /** The nodes that the chosen causes lie with. */
  final List<String> blamed = new ArrayList<>();

  private final Parts parts;
  private final List<RankTotals> ranks;
  private final double seconds;
  private final Evidence evidence;
  private final Stragglers stragglers;

  /** {@code byTurns} has the core-seconds of the imbalance that moved from rank to rank. */
  Causes(
      Parts parts, double byTurns, List<RankTotals> ranks, List<NodeTotals> nodes, double seconds) {
    this.parts = parts;
    this.ranks = ranks;
    this.seconds = seconds;
    evidence = new Evidence(ranks, nodes, seconds);
    stragglers = new Stragglers(ranks, nodes, Shares.of(byTurns, parts.of(Use.IMBALANCE)));
  }

  /** The largest first, and those without a share last. */
  List<Cause> worthActingOn(Hardware hardware, int cores) {
    GpuCauses gpus = new GpuCauses(hardware.gpus());
    List<Cause> causes = new ArrayList<>();
    for (Cause cause : gpus.causes(parts)) {
      insert(causes, cause);
    }
    for (Use use : Use.ALL) {
      double share = Shares.rounded(Shares.of(parts.of(use), parts.total()));
      if (use.isCause() && isNotable(use, share) && !gpus.excuse(use)) {
        Explanation explanation =
            use == Use.IMBALANCE
                ? stragglers.explain(share * seconds)
                : evidence.explain(use, share);
        insert(causes, explanation.as(use.word(), share));
        if (explanation.node() != null && !blamed.contains(explanation.node())) {
          blamed.add(explanation.node());
        }
      }
    }
    if (!gpus.excuse(Use.USEFUL)) {
      double useful = Shares.of(parts.of(Use.USEFUL), parts.total());
      addWithoutShare(causes, "remote-memory", evidence.remoteMemory());
      addWithoutShare(causes, "memory-bound", MemoryBound.explain(hardware, useful, cores));
    }
    return causes;
  }

  private static void insert(List<Cause> causes, Cause cause) {
    int place = 0;
    while (place < causes.size() && causes.get(place).share() >= cause.share()) {
      place++;
    }
    causes.add(place, cause);
  }

  private static void addWithoutShare(List<Cause> causes, String name, Explanation explanation) {
    if (explanation != null) {
      causes.add(explanation.as(name, null));
    }
  }

  private boolean isNotable(Use use, double share) {
    if (use == START_UP && share * seconds < NOTABLE_START_UP_SECONDS) {
      return false;
    }
    return share >= Cause.NOTABLE_SHARE
        || (use == CROWDED && mostRanksAreOverbooked())
        || (use == Use.FILES && share > 0 && TextOutput.notableShare(ranks) > 0);
  }

  private boolean mostRanksAreOverbooked() {
    int overbooked = 0;
    for (RankTotals rank : ranks) {
      double limit = rank.processes == 1 ? TOO_MANY_THREADS : TOO_MANY_PROCESSES;
      overbooked += rank.threadsPerCore() >= limit && rank.threads > 1 ? 1 : 0;
    }
    return 2 * overbooked >= ranks.size();
  }
}
