package jbind.account;

import java.util.Arrays;
import java.util.List;
import jbind.base.Amounts;

/** Says who made the others wait, and whether that lies with the program or with a node. */
final class Stragglers {
  /** A smaller difference between ranks or nodes is noise. */
  private static final double NOTABLY_MORE = 1.15;

  private final List<RankTotals> ranks;
  private final List<NodeTotals> nodes;
  private final double shareByTurns;

  Stragglers(List<RankTotals> ranks, List<NodeTotals> nodes, double shareByTurns) {
    this.ranks = ranks;
    this.nodes = nodes;
    this.shareByTurns = shareByTurns;
  }

  /** Takes the mean time that a rank lost. */
  Explanation explain(double lostSeconds) {
    double[] work = new double[ranks.size()];
    double all = 0;
    int mostCores = 0;
    for (int i = 0; i < work.length; i++) {
      work[i] = ranks.get(i).workSeconds();
      all += work[i];
      mostCores = Math.max(mostCores, ranks.get(i).cores);
    }
    Culprits slow = new Culprits(ranks, work, all / work.length);
    double ofSlow = 0;
    for (RankTotals rank : slow.ranks) {
      ofSlow += rank.workSeconds();
    }
    double slowMean = ofSlow / slow.ranks.size();
    double othersMean =
        slow.areAll() ? slowMean : (all - ofSlow) / (work.length - slow.ranks.size());
    boolean staysPut = slowMean - all / work.length > lostSeconds / 2 && shareByTurns < 0.5;
    if (!staysPut || slow.areAll()) {
      return new Explanation(
          "the ranks waited for each other by turns, for "
              + Amounts.duration(lostSeconds)
              + " each, though their totals of work were closer",
          "Even out the work within each step, or let the ranks meet less often.");
    }
    String evidence =
        slow
            + " worked for "
            + Amounts.duration(slowMean)
            + ", and the others for "
            + Amounts.duration(othersMean);
    if (slow.worst.cores < mostCores) {
      return new Explanation(
          evidence + " on more cores", "Use a number of ranks that divides the cores evenly.");
    }
    return slow.singleOutANode()
        ? aboutNode(slow, evidence).blaming(slow.host())
        : new Explanation(
            evidence, "Turn on the program's load balancing, or divide its work more evenly.");
  }

  private Explanation aboutNode(Culprits slow, String evidence) {
    long[] paces = new long[nodes.size()];
    for (int i = 0; i < paces.length; i++) {
      paces[i] = nodes.get(i).paceNs;
    }
    Arrays.sort(paces);
    long usual = paces[(paces.length - 1) / 2];
    double slower = usual > 0 ? (double) slow.worst.node.paceNs / usual : 0;
    if (slower > NOTABLY_MORE) {
      return new Explanation(
          evidence
              + "; a fixed loop took "
              + Amounts.rough(slower)
              + " times as long there as on the other nodes",
          "It is the node and not the program: avoid " + slow.host() + ", and tell your site.");
    }
    return new Explanation(
        evidence,
        "Divide the work more evenly; if "
            + slow.host()
            + " is the slow node of other jobs too, tell your site.");
  }
}
