package jbind.account;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What ranks did over time, before any wait is charged. Of a large launch it keeps one rank of each
 * group of neighbours: the one that waited least, so that no straggler is lost.
 */
public final class Timeline {
  private static final int MOST_LANES = 128;

  /** Times are since the start on the rank's node. The shares add up to 1. */
  public record Interval(double from, double to, Parts shares) {}

  public record Lane(int rank, String host, List<Interval> intervals, double activeSeconds) {}

  private final Map<Integer, Lane> lanes = new TreeMap<>();
  private int ranksInALane = 1;

  void offer(Lane lane, int size) {
    ranksInALane = lanes.isEmpty() ? (size + MOST_LANES - 1) / MOST_LANES : ranksInALane;
    Lane kept = lanes.get(lane.rank / ranksInALane);
    if (kept == null || lane.activeSeconds > kept.activeSeconds) {
      lanes.put(lane.rank / ranksInALane, lane);
    }
  }

  /** In the order of the ranks. */
  public Collection<Lane> lanes() {
    return lanes.values();
  }

  public int ranksInALane() {
    return ranksInALane;
  }
}
