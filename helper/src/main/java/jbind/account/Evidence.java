package jbind.account;

import static jbind.base.Amounts.bytes;
import static jbind.base.Amounts.duration;
import static jbind.base.Amounts.percent;
import static jbind.base.Amounts.rough;

import java.util.List;
import jbind.base.Text;

/** The evidence and the advice for each cause but imbalance. */
final class Evidence {
  private static final double SMALL_PIECE_BYTES = 64 << 10;
  private static final double NOTABLE_REMOTE_SHARE = 0.3;
  private static final long NOTABLE_REMOTE_BYTES = 32 << 20;

  private final List<RankTotals> ranks;
  private final List<NodeTotals> nodes;
  private final double seconds;

  Evidence(List<RankTotals> ranks, List<NodeTotals> nodes, double seconds) {
    this.ranks = ranks;
    this.nodes = nodes;
    this.seconds = seconds;
  }

  Explanation explain(Use use, double share) {
    Culprits who = Culprits.of(ranks, use);
    return switch (use) {
      case COMMUNICATION ->
          new Explanation(
              "all ranks were in MPI at once for " + duration(share * seconds),
              "Use fewer ranks, or give each more work between its messages.");
      case START_UP ->
          new Explanation(
              "the ranks spent " + duration(share * seconds) + " before MPI ran or after it ended",
              "Do more work in each launch, or shorten what comes before MPI_Init.");
      case FILES -> files(who);
      case SERIAL -> serial(who);
      case CROWDED -> crowded();
      case NEIGHBOURS ->
          neighbours(who).blaming(who.singleOutANode() || nodes.size() == 1 ? who.host() : null);
      case IDLE ->
          new Explanation(
              who + " slept for " + duration(who.meanSeconds(use)) + whileOthersWaited(who),
              "Look for a sleep, or a wait for a lock, a server or input.");
      case PAGING -> paging(who);
      case UNUSED -> unused();
      case USEFUL, IMBALANCE, UNEXPLAINED -> throw new IllegalArgumentException(use.word());
    };
  }

  private static String whileOthersWaited(Culprits who) {
    return who.areAll() || !who.worst.node.hasMpi ? "" : " while the others waited";
  }

  private Explanation files(Culprits who) {
    double read = 0;
    double written = 0;
    double reads = 0;
    double writes = 0;
    for (RankTotals rank : who.ranks) {
      read += rank.readBytes;
      written += rank.writtenBytes;
      reads += rank.reads;
      writes += rank.writes;
    }
    // Any program reads its libraries, so a tie goes to writing.
    boolean wrote = 2 * writes >= reads || written >= read;
    double amount = wrote ? written : read;
    double piece = amount / Math.max(1, wrote ? writes : reads);
    double text = wrote ? TextOutput.notableShare(ranks) : 0;
    String verb = wrote ? "Write" : "Read";
    return new Explanation(
        who
            + " spent "
            + duration(who.meanSeconds(Use.FILES))
            + " on files"
            + (2 * who.worst.mpiFileSeconds > who.worst.seconds.of(Use.FILES) ? " in MPI-IO" : "")
            + whileOthersWaited(who)
            + (wrote ? ", and wrote " : ", and read ")
            + bytes(amount)
            + " in pieces of "
            + bytes(piece)
            + (text > 0
                ? "; if that is text, making it took about "
                    + percent(text)
                    + " of what passes for work"
                : ""),
        text > 0
            ? "Write less often, or in a binary format."
            : piece < SMALL_PIECE_BYTES
                ? verb + " less often, and in larger pieces."
                : verb + " less, or use a faster file system.");
  }

  private static Explanation serial(Culprits who) {
    RankTotals rank = who.worst;
    double working = rank.cores * Shares.of(rank.seconds.of(Use.USEFUL), rank.workSeconds());
    String evidence =
        who + " kept " + rough(working) + " of " + Text.count(rank.cores, "core") + " at work";
    if (rank.threads < rank.cores) {
      int threads = Math.max(1, rank.threads);
      return new Explanation(
          evidence + ", with only " + Text.count(threads, "thread"),
          "Start more threads, processes or ranks, or ask for "
              + Text.count(threads, "core")
              + " for each rank.");
    }
    return new Explanation(
        evidence + ", while the other threads waited",
        "Use more ranks with fewer threads each, or fewer cores.");
  }

  private Explanation crowded() {
    double[] demands = new double[ranks.size()];
    for (int i = 0; i < demands.length; i++) {
      demands[i] = ranks.get(i).threadsPerCore() + ranks.get(i).piledSeconds / seconds;
    }
    Culprits who = new Culprits(ranks, demands, 1);
    RankTotals rank = who.worst;
    if (2 * rank.piledSeconds > rank.seconds.of(Use.CROWDED) && rank.threads <= rank.cores) {
      return new Explanation(
          who
              + " had threads queue for one core while another was free, for "
              + duration(rank.piledSeconds),
          "Unset what pins them, such as OMP_PLACES, OMP_PROC_BIND or taskset.");
    }
    String evidence = who + " had " + rough(rank.threadsPerCore()) + " threads ready for each core";
    if (rank.processes > rank.cores) {
      return new Explanation(
          evidence + ", from " + rank.processes + " processes on " + Text.count(rank.cores, "core"),
          "Run at most " + rank.cores + " at once, with one thread each.");
    }
    return rank.threads > rank.cores
        ? new Explanation(
            evidence + ", from " + rank.threads + " on " + Text.count(rank.cores, "core"),
            "Use at most "
                + Text.count(rank.cores, "thread")
                + " for each rank, counting those of libraries such as OpenBLAS.")
        : new Explanation(
            evidence, "Run fewer ranks or threads on each node, or ask for more cores.");
  }

  private static Explanation neighbours(Culprits who) {
    NodeTotals node = who.worst.node;
    String where = " on " + who.host();
    String lost = ", and " + who + " lost " + duration(who.meanSeconds(Use.NEIGHBOURS));
    String notTheProgram = who.singleOutANode() ? "It is the node and not the program: " : "";
    if (node.throttledSeconds > Math.max(node.foreignSeconds, node.stolenSeconds)
        || (node.quota > 0 && node.quota < node.cores)) {
      return new Explanation(
          "a CPU quota" + where + " allows less than the " + Text.count(node.cores, "core") + lost,
          "Ask for a larger quota, or run fewer threads.");
    }
    boolean isHypervisor = node.stolenSeconds > node.foreignSeconds;
    String advice =
        isHypervisor
            ? "use a node with cores of its own, and tell your site."
            : "ask for the node to yourself, or have your site look at what runs" + where + ".";
    return new Explanation(
        (isHypervisor ? "the hypervisor took " : "other processes took ")
            + duration(isHypervisor ? node.stolenSeconds : node.foreignSeconds)
            + " of the job's CPUs"
            + where
            + lost,
        notTheProgram.isEmpty()
            ? Character.toUpperCase(advice.charAt(0)) + advice.substring(1)
            : notTheProgram + advice);
  }

  private static Explanation paging(Culprits who) {
    double faults = 0;
    for (RankTotals rank : who.ranks) {
      faults += rank.faults;
    }
    return new Explanation(
        who
            + " had to fetch pages back "
            + Math.round(faults)
            + " times, with "
            + bytes((double) who.worst.node.memoryBytes)
            + " in memory on "
            + who.host(),
        "Ask for more memory, or run fewer ranks on each node.");
  }

  private Explanation unused() {
    int held = 0;
    int used = 0;
    for (NodeTotals node : nodes) {
      held += node.heldCores;
      used += node.cores;
    }
    return new Explanation(
        "no rank ran on " + (held - used) + " of the " + held + " cores",
        "Start more ranks or give each more cores, or ask for " + Text.count(used, "core") + ".");
  }

  /** Null if there is too little of it. */
  Explanation remoteMemory() {
    double[] shares = new double[ranks.size()];
    for (int i = 0; i < shares.length; i++) {
      RankTotals rank = ranks.get(i);
      double share = Shares.of((double) rank.remoteBytes, (double) rank.placedBytes);
      shares[i] =
          rank.remoteBytes < NOTABLE_REMOTE_BYTES || share < NOTABLE_REMOTE_SHARE ? 0 : share;
    }
    Culprits who = new Culprits(ranks, shares, 0);
    RankTotals rank = who.worst;
    double share = shares[ranks.indexOf(rank)];
    return share == 0
        ? null
        : new Explanation(
            who
                + " had "
                + (who.ranks.size() > 1 ? "up to " : "")
                + percent(share)
                + " of "
                + bytes((double) rank.placedBytes)
                + " in another NUMA domain",
            "Keep the memory local with the option mem:bind, and set no other memory policy.");
  }
}
