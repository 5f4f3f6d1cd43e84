package jbind.samples;

import java.util.Arrays;

/**
 * A node's ranks at single instants, which are the same on all nodes. rank/sampler/glances.h says
 * what the counts are.
 */
public final class Glances {
  private static final int COLUMNS = 3;

  private final long stepNs;
  private final long firstNs;
  private final long[] counts;

  Glances(long stepNs, long firstNs, long[] counts) {
    FlatJson.require(stepNs > 0 && counts.length % COLUMNS == 0);
    this.stepNs = stepNs;
    this.firstNs = firstNs;
    this.counts = counts;
  }

  public int size() {
    return counts.length / COLUMNS;
  }

  /** Since 1970. */
  public long timeNs(int glance) {
    return firstNs + glance * stepNs;
  }

  public long working(int glance) {
    return counts[COLUMNS * glance];
  }

  public long waiting(int glance) {
    return counts[COLUMNS * glance + 1];
  }

  public long waitingLong(int glance) {
    return counts[COLUMNS * glance + 2];
  }

  public double stepSeconds() {
    return stepNs / 1e9;
  }

  Glances since(long ns) {
    int first = (int) Math.max(0, Math.min(size(), (ns - firstNs) / stepNs));
    return new Glances(
        stepNs, timeNs(first), Arrays.copyOfRange(counts, COLUMNS * first, counts.length));
  }
}
