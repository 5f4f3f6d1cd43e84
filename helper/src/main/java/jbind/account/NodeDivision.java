package jbind.account;

import static jbind.samples.Column.CLOCK;
import static jbind.samples.Column.CPUS_IDLE;
import static jbind.samples.Column.DELAY;
import static jbind.samples.Column.MAJOR_FAULTS;
import static jbind.samples.Column.MPI;
import static jbind.samples.Column.MPI_FILES;
import static jbind.samples.Column.PAUSED;
import static jbind.samples.Column.PRESENT;
import static jbind.samples.Column.REFAULTS;
import static jbind.samples.Column.RUN;
import static jbind.samples.Column.SPAN;
import static jbind.samples.Column.STOLEN;
import static jbind.samples.Column.STORED_BYTES;
import static jbind.samples.Column.THROTTLED;
import static jbind.samples.Column.WRITTEN_BYTES;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jbind.samples.Column;
import jbind.samples.NodeSamples;
import jbind.samples.RankSamples;
import jbind.samples.Series;

/**
 * Goes through a node's intervals, and divides the cores of each of its ranks. Where a source is
 * missing, the doubtful time goes to the use that {@link Gaps} then calls unknown.
 */
final class NodeDivision {
  /** A rank that others leave nothing still has a share to divide. */
  private static final double FEWEST_SLOTS = 0.01;

  final int cores;

  private final NodeSamples node;
  private final int count;
  private final Activity[] activities;

  /** Each rank's cores, with those that it shares counted in part. */
  private final double[] ownCores;

  /** How many threads each of a rank's cores runs at once. */
  private final double[] threadsPerCore;

  /** Whether a rank can use a core that another leaves. */
  private final boolean isPooled;

  private int row = -1;
  private final double[] slots;
  private final double[] presence;
  private final RankDivision.Setting[] settings;

  NodeDivision(NodeSamples node) {
    this.node = node;
    List<RankSamples> ranks = node.ranks();
    count = ranks.size();
    activities = new Activity[count];
    ownCores = new double[count];
    threadsPerCore = new double[count];
    slots = new double[count];
    presence = new double[count];
    settings = new RankDivision.Setting[count];
    int[][] coresOf = new int[count][];
    Map<Integer, Integer> sharers = new HashMap<>();
    boolean pooled = false;
    for (int i = 0; i < count; i++) {
      coresOf[i] = ranks.get(i).times().coreSet().toArray();
      pooled |= ranks.get(i).times().borrowedNs() > 0;
      for (int core : coresOf[i]) {
        pooled |= sharers.put(core, sharers.getOrDefault(core, 0) + 1) != null;
      }
    }
    isPooled = pooled;
    cores = sharers.size();
    double mostPerCore = Math.max(1, node.cpus() / Math.max(1.0, cores));
    for (int i = 0; i < count; i++) {
      activities[i] = new Activity(ranks.get(i), tellsOfThreads(node));
      for (int core : coresOf[i]) {
        ownCores[i] += 1.0 / sharers.get(core);
      }
      ownCores[i] = Math.max(FEWEST_SLOTS, ownCores[i]);
      double threads = Math.max(1, ranks.get(i).threads());
      threadsPerCore[i] = Shares.within(1, Math.floor(threads / ownCores[i] + 0.01), mostPerCore);
    }
  }

  static boolean tellsOfThreads(NodeSamples node) {
    return !node.missing().contains("schedstat") && !node.missing().contains("children");
  }

  /** Goes on to the next interval. False if there is none. */
  boolean next() {
    if (++row == node.series().rows()) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      activities[i].moveTo(row);
      presence[i] = Shares.of(activities[i].rank.series().at(row, PRESENT), seconds());
      slots[i] = ownCores[i] * threadsPerCore[i];
    }
    if (isPooled) {
      followTheUse();
    }
    shareOutNeighbours();
    return true;
  }

  double seconds() {
    return node.series().at(row, CLOCK);
  }

  /** The last interval ends between two readings of the node's own counters. */
  double nodeRate(Column column) {
    int read = row > 0 && row == node.series().rows() - 1 ? row - 1 : row;
    return node.series().at(read, column) / Math.max(1e-6, node.series().at(read, CLOCK));
  }

  private double running(int rank) {
    return activities[rank].rate(RUN) * presence[rank];
  }

  private double sumOfRates(Column column) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += activities[i].rate(column) * presence[i];
    }
    return sum;
  }

  /** Each rank has what it used, and those that used less than their share have what is left. */
  private void followTheUse() {
    double all = 0;
    double spare = 0;
    for (int i = 0; i < count; i++) {
      all += slots[i];
      spare += Math.max(0, slots[i] - running(i));
    }
    double used = sumOfRates(RUN);
    double left = Shares.of(all - used, spare);
    for (int i = 0; i < count; i++) {
      double its = running(i) * Shares.of(all, used) + left * Math.max(0, slots[i] - running(i));
      slots[i] = Math.max(FEWEST_SLOTS, its);
    }
  }

  /** The CPUs that other processes used, of those that the ranks have. */
  double foreignCpus() {
    return Math.max(0, node.cpus() - nodeRate(CPUS_IDLE) - nodeRate(STOLEN) - sumOfRates(RUN));
  }

  /** A rank lost to others only what it asked for and did not get, and what they really used. */
  private void shareOutNeighbours() {
    double used = sumOfRates(RUN);
    // The kernel counts no delay for a hypervisor, nor in every release for a quota.
    double hidden = stolenWhileRunning(used) + Math.max(0, nodeRate(THROTTLED) - sumOfRates(DELAY));
    double[] delays = new double[count];
    double[] denied = new double[count];
    double allDenied = 0;
    for (int i = 0; i < count; i++) {
      double run = activities[i].rate(RUN);
      delays[i] = activities[i].rate(DELAY) + hidden * Shares.of(run, Math.max(used, 1));
      denied[i] = Shares.within(0, slots[i] - run, delays[i]);
      allDenied += denied[i] * presence[i];
    }
    double others = foreignCpus() + nodeRate(STOLEN) + nodeRate(THROTTLED);
    double byOthers = node.missing().contains("stat") ? 1 : Shares.of(others, allDenied);
    Use paging = causeOfFaults();
    for (int i = 0; i < count; i++) {
      double taken = denied[i] * byOthers;
      settings[i] = new RankDivision.Setting(slots[i], delays[i], taken, denied[i] - taken, paging);
    }
  }

  /** A hypervisor is also slow to wake an idle CPU, which is part of what the CPU waited for. */
  private double stolenWhileRunning(double used) {
    double wanted = used + foreignCpus() + nodeRate(STOLEN);
    return nodeRate(STOLEN) * Shares.of(wanted, cores);
  }

  /** A fault is paging if the page had been in memory before. */
  private Use causeOfFaults() {
    boolean areRefaults = 2 * nodeRate(REFAULTS) > sumOfRates(MAJOR_FAULTS);
    return areRefaults || node.missing().contains("vmstat") ? Use.PAGING : Use.FILES;
  }

  /** The part of the interval that the program has not asked to leave out. */
  double countedSeconds(int rank) {
    return Math.max(0, seconds() - activities[rank].rank.series().at(row, PAUSED));
  }

  double coresOf(int rank) {
    return slots[rank] / threadsPerCore[rank];
  }

  /** How many of the rank's threads ran or wanted to, for each that could. */
  double demand(int rank) {
    RankDivision.Setting setting = settings[rank];
    double wanting = activities[rank].rate(RUN) + setting.delay() - setting.taken();
    return presence[rank] * wanting / setting.slots();
  }

  double piledShare(int rank) {
    return presence[rank] * settings[rank].piled() / slots[rank];
  }

  /** The share of the interval in which the rank may have been turning its output into text. */
  double textShare(int rank, Parts shares) {
    Activity activity = activities[rank];
    double bytes = Math.min(activity.rate(WRITTEN_BYTES), activity.rate(STORED_BYTES));
    return activity.rank.times().isTimed()
        ? TextOutput.secondsOf(shares.of(Use.USEFUL) * slots[rank], bytes)
        : 0;
  }

  /** Shares that add up to 1. A rank that is not there counts as starting up. */
  Parts divide(int rank) {
    Activity activity = activities[rank];
    Series series = activity.rank.series();
    boolean isTimed = activity.rank.times().isTimed();
    double span = series.at(row, isTimed ? SPAN : PRESENT);
    double inMpi = isTimed ? Shares.of(series.at(row, MPI), span) : 0;
    double inMpiFiles = Math.min(inMpi, Shares.of(series.at(row, MPI_FILES), span));
    double within = Shares.of(span, countedSeconds(rank));
    Parts parts = new Parts();
    parts.add(RankDivision.of(activity, settings[rank], inMpi, inMpiFiles), within);
    parts.add(Use.START_UP, 1 - within);
    if (node.quota() > 0) {
      // More threads would not have helped.
      parts.move(Use.SERIAL, Use.NEIGHBOURS, 1 - Shares.of(node.quota(), cores));
    }
    return parts;
  }
}
