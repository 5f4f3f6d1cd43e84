package jbind.profile;

import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jbind.account.Account;
import jbind.account.Accounting;
import jbind.account.Timeline;
import jbind.rank.Doubt;
import jbind.samples.NodeSamples;
import jbind.samples.RankTimes;

/** Adds up the ranks of one launch as they are read, and keeps only a little of each. */
public final class Tally {
  private static final String NO_MPI =
      "no MPI was seen; the program has none, is linked statically, or runs in a container";

  private static final class NodeTally {
    final BitSet cores = new BitSet();
    final DoubleSummaryStatistics useful = new DoubleSummaryStatistics();
  }

  private final Map<String, NodeTally> nodes = new HashMap<>();
  private final LaunchFacts facts = new LaunchFacts();
  private final Accounting accounting = new Accounting();
  private final BitSet ranks = new BitSet();
  private final DoubleSummaryStatistics useful = new DoubleSummaryStatistics();
  private RankTimes mostUseful;
  private RankTimes longest;
  private int size;
  private int failed;
  private int killed;
  private int launchers;
  private int doubts;
  private int withoutStatus;
  private long spanNs;
  private double cpuSeconds;
  private long memoryBytes;
  private boolean lends;
  private double lentSeconds;
  private double borrowedSeconds;

  /** Takes the lines of one node's file, and leaves out those that are damaged. */
  public void addLines(String text) {
    NodeSamples.Lines lines = NodeSamples.read(text);
    if (add(lines.times(), lines.node()) && lines.job() != null) {
      facts.add(lines.job(), lines.node());
    }
  }

  /** The samples may be null. They count only if all the ranks are new, which this returns. */
  public boolean add(List<RankTimes> times, NodeSamples samples) {
    boolean areNew = true;
    for (RankTimes rank : times) {
      areNew &= !ranks.get(rank.rank());
      add(rank);
    }
    if (samples != null && areNew) {
      accounting.add(samples);
    }
    return samples != null && areNew;
  }

  public LaunchFacts facts() {
    return facts;
  }

  public Timeline timeline() {
    return accounting.timeline();
  }

  /** The ranks of the launch; 0 until one is added. */
  int size() {
    return size;
  }

  public boolean hasAllRanks() {
    return size > 0 && ranks.cardinality() == size;
  }

  /** Leaves out a rank that it has already. */
  public void add(RankTimes rank) {
    if (ranks.get(rank.rank())) {
      return;
    }
    ranks.set(rank.rank());
    nodes.putIfAbsent(rank.host(), new NodeTally());
    NodeTally node = nodes.get(rank.host());
    for (int core : rank.coreSet().toArray()) {
      node.cores.set(core);
    }
    size = Math.max(size, rank.size());
    failed += rank.failed() || rank.killed() ? 1 : 0;
    killed += rank.killed() ? 1 : 0;
    withoutStatus += rank.statusUnknown() ? 1 : 0;
    launchers += Doubt.STARTED_RANKS.isIn(rank.doubts()) ? 1 : 0;
    doubts |= rank.doubts();
    cpuSeconds += rank.cpuNs() / 1e9;
    memoryBytes = Math.max(memoryBytes, rank.memoryBytes());
    lends |= rank.lends();
    lentSeconds += rank.lentNs() / 1e9;
    borrowedSeconds += rank.borrowedNs() / 1e9;
    longest = longest == null || rank.elapsedNs() > longest.elapsedNs() ? rank : longest;
    if (rank.isTimed()) {
      mostUseful = rank.usefulSeconds() > useful.getMax() ? rank : mostUseful;
      useful.accept(rank.usefulSeconds());
      node.useful.accept(rank.usefulSeconds());
      spanNs = Math.max(spanNs, rank.spanNs());
    }
  }

  /** Whether there is nothing to tell: no rank, or only those whose own ranks have told it. */
  public boolean isEmpty() {
    return launchers == ranks.cardinality();
  }

  /** The caller must have added a rank. */
  public JobProfile profile() {
    int timed = (int) useful.getCount();
    int cores = 0;
    for (NodeTally node : nodes.values()) {
      cores += node.cores.cardinality();
    }
    double elapsed = longest.elapsedNs() / 1e9;
    Double busy = cores > 0 && killed == 0 ? Efficiency.share(cpuSeconds, cores * elapsed) : null;
    Efficiency efficiency = efficiency();
    JobProfile.Slowest slowest =
        timed > 0
            ? new JobProfile.Slowest(mostUseful.rank(), mostUseful.host(), useful.getMax())
            : new JobProfile.Slowest(longest.rank(), longest.host(), elapsed);
    Account account = accounting.isEmpty() ? null : accounting.account();
    boolean hasCause = account != null && !account.causes().isEmpty();
    return new JobProfile(
        size,
        ranks.cardinality(),
        timed,
        failed,
        killed,
        withoutStatus,
        nodes.size(),
        elapsed,
        timed > 0 ? spanNs / 1e9 : null,
        efficiency,
        timed < ranks.cardinality() ? whyUntimed() : null,
        slowest,
        cores,
        busy,
        killed == 0 ? rounded(cpuSeconds) : null,
        killed == 0 ? memoryBytes : null,
        lends ? new JobProfile.Lending(rounded(lentSeconds), rounded(borrowedSeconds)) : null,
        hasCause ? account.causes().get(0).advice() : null,
        account);
  }

  private static double rounded(double seconds) {
    return Math.round(1e6 * seconds) / 1e6;
  }

  /** One rank out of several says nothing of their balance. */
  private Efficiency efficiency() {
    if (useful.getCount() < Math.min(size, 2)) {
      return Efficiency.UNKNOWN;
    }
    double highestNodeMean = 0;
    for (NodeTally node : nodes.values()) {
      highestNodeMean = Math.max(highestNodeMean, node.useful.getAverage());
    }
    return Efficiency.of(useful.getAverage(), highestNodeMean, useful.getMax(), spanNs / 1e9);
  }

  private String whyUntimed() {
    return Objects.requireNonNullElse(Doubt.reasonIn(doubts), NO_MPI);
  }
}
