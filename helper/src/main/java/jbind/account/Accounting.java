package jbind.account;

import static jbind.account.Use.COMMUNICATION;
import static jbind.account.Use.CROWDED;
import static jbind.account.Use.FILES;
import static jbind.account.Use.IMBALANCE;
import static jbind.account.Use.NEIGHBOURS;
import static jbind.account.Use.PAGING;
import static jbind.account.Use.START_UP;
import static jbind.account.Use.UNEXPLAINED;
import static jbind.account.Use.UNUSED;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.samples.Column;
import jbind.samples.NodeSamples;
import jbind.samples.RankSamples;

/** Takes a launch's nodes one at a time, and gives each of its core-seconds to one use. */
public final class Accounting {
  private final Waits waits = new Waits();
  private final Turns turns = new Turns();
  private final Timeline timeline = new Timeline();
  private final HardwareTally hardware = new HardwareTally();
  private final Gaps gaps = new Gaps();
  private final List<RankTotals> ranks = new ArrayList<>();
  private final List<NodeTotals> nodes = new ArrayList<>();

  public void add(NodeSamples node) {
    if (node.ranks().isEmpty()) {
      return;
    }
    gaps.add(node);
    NodeDivision division = new NodeDivision(node);
    boolean hasMpi = false;
    for (RankSamples rank : node.ranks()) {
      hasMpi |= rank.times().isTimed();
    }
    NodeTotals totals = new NodeTotals(node, division.cores, hasMpi);
    nodes.add(totals);
    turns.add(node.glances(), (double) division.cores / node.ranks().size());
    waits.makeRoomFor(node.widthNs(), node.seconds());
    addIntervals(node, division, totals);
    hardware.add(node, totals);
    timeline.offerGpus(node);
  }

  private void addIntervals(NodeSamples node, NodeDivision division, NodeTotals totals) {
    int first = ranks.size();
    List<List<Timeline.Interval>> lanes = new ArrayList<>();
    for (RankSamples rank : node.ranks()) {
      ranks.add(new RankTotals(rank, totals));
      lanes.add(new ArrayList<>());
    }
    for (double from = 0; division.next(); from += division.seconds()) {
      double to = from + division.seconds();
      totals.foreignSeconds += division.foreignCpus() * division.seconds();
      totals.stolenSeconds += division.nodeRate(Column.STOLEN) * division.seconds();
      totals.throttledSeconds += division.nodeRate(Column.THROTTLED) * division.seconds();
      for (int i = 0; i < lanes.size(); i++) {
        Parts shares = division.divide(i);
        double seconds = division.countedSeconds(i);
        RankTotals rank = ranks.get(first + i);
        rank.seconds.add(shares, seconds);
        rank.demand += division.demand(i) * seconds;
        rank.piledSeconds += division.piledShare(i) * seconds;
        lanes.get(i).add(new Timeline.Interval(from, to, shares));
        waits.add(
            node.startedNs() + Math.round(from * 1e9),
            node.startedNs() + Math.round(to * 1e9),
            new Waits.RankInterval(
                shares,
                division.coresOf(i) * seconds,
                node.ranks().get(i).times().isTimed(),
                division.textShare(i, shares)));
      }
    }
    for (int i = 0; i < lanes.size(); i++) {
      RankTotals rank = ranks.get(first + i);
      timeline.offer(
          new Timeline.Lane(rank.rank, node.host(), lanes.get(i), rank.seconds.active()),
          node.ranks().get(i).times().size());
    }
  }

  public boolean isEmpty() {
    return ranks.isEmpty();
  }

  public Timeline timeline() {
    return timeline;
  }

  /** The caller must have added a node. */
  public Account account() {
    Parts parts = waits.settle();
    double byTurns = chargeTurns(parts);
    double seconds = 0;
    long memoryBytes = 0;
    for (NodeTotals node : nodes) {
      seconds = Math.max(seconds, node.seconds);
      memoryBytes = Math.max(memoryBytes, node.memoryBytes);
    }
    int cores = addUncovered(parts, seconds);
    gaps.judge(seconds);
    parts.add(UNEXPLAINED, parts.total() > 0 ? 0 : 1);
    Map<String, Double> shares = new LinkedHashMap<>();
    for (Use use : gaps.unknown) {
      parts.move(use, UNEXPLAINED, parts.of(use));
    }
    for (Use use : Use.ALL) {
      double share = Shares.rounded(Shares.of(parts.of(use), parts.total()));
      shares.put(use.word(), gaps.unknown.contains(use) ? null : share);
    }
    Hardware figures = hardware.hardware();
    Causes judge = new Causes(parts, byTurns, ranks, nodes, seconds);
    List<Cause> causes = gaps.isTooShort ? List.of() : judge.worthActingOn(figures, cores);
    return new Account(
        cores,
        shares,
        causes,
        judge.blamed,
        gaps.names(),
        gaps.reason,
        gaps.knowsMemory && memoryBytes > 0 ? memoryBytes : null,
        figures,
        seconds);
  }

  /**
   * Within one stretch, ranks that wait for each other by turns look as if all were in MPI at once.
   * Whatever stops one rank now and then makes the others wait so. Returns the core-seconds that
   * are left for uneven work.
   */
  private double chargeTurns(Parts parts) {
    double left = Shares.within(0, turns.coreSeconds() - waits.charged, parts.of(COMMUNICATION));
    for (Use use : List.of(NEIGHBOURS, CROWDED, PAGING, FILES)) {
      // Ranks often use files together, and then nobody waits.
      int waiters = use == FILES ? 1 : ranks.size() - 1;
      left -= parts.move(COMMUNICATION, use, Math.min(left, waiters * parts.of(use)));
    }
    double uneven = parts.move(COMMUNICATION, IMBALANCE, left);
    // A rank that loses its core within a call holds up the other side of that call too.
    double taken = 0;
    for (RankTotals rank : ranks) {
      taken += rank.seconds.of(NEIGHBOURS) * rank.cores;
    }
    parts.move(COMMUNICATION, NEIGHBOURS, Math.min(taken, 2 * taken - parts.of(NEIGHBOURS)));
    return uneven;
  }

  /**
   * Adds the cores that had no rank, and the time for which a node's ranks were not there. That
   * goes by lengths alone, so clocks that differ do no harm. Returns the launch's cores.
   */
  private int addUncovered(Parts parts, double seconds) {
    int cores = 0;
    for (NodeTotals node : nodes) {
      parts.add(UNUSED, (node.heldCores - node.cores) * seconds);
      parts.add(node.hasMpi ? START_UP : IMBALANCE, node.cores * (seconds - node.seconds));
      cores += node.heldCores;
    }
    return cores;
  }
}
