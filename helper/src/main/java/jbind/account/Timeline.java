package jbind.account;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.samples.Column;
import jbind.samples.GpuSamples;
import jbind.samples.NodeSamples;
import jbind.samples.Series;

/**
 * What ranks did over time, before any wait is charged. Of a large launch it keeps one rank of each
 * group of neighbours: the one that waited least, so that no straggler is lost.
 */
public final class Timeline {
  private static final int MOST_LANES = 128;
  private static final int MOST_GPU_LANES = 64;

  /** Times are since the start on the rank's node. The shares add up to 1. */
  public record Interval(double from, double to, Parts shares) {}

  public record Lane(int rank, String host, List<Interval> intervals, double activeSeconds) {}

  private final Map<Integer, Lane> lanes = new TreeMap<>();
  private final List<Lane> gpuLanes = new ArrayList<>();
  private int ranksInALane = 1;

  void offer(Lane lane, int size) {
    ranksInALane = lanes.isEmpty() ? (size + MOST_LANES - 1) / MOST_LANES : ranksInALane;
    Lane kept = lanes.get(lane.rank / ranksInALane);
    if (kept == null || lane.activeSeconds > kept.activeSeconds) {
      lanes.put(lane.rank / ranksInALane, lane);
    }
  }

  void offerGpus(NodeSamples node) {
    for (GpuSamples gpu : node.gpus()) {
      if (gpuLanes.size() < MOST_GPU_LANES && gpu.series().total(Column.GPU_SEEN) > 0) {
        gpuLanes.add(
            new Lane(gpu.index(), node.host(), intervalsOf(gpu.series(), node.series()), 0));
      }
    }
  }

  /**
   * A GPU is read less often than intervals end, so an interval can have the one before's figure.
   */
  private static List<Interval> intervalsOf(Series gpu, Series node) {
    List<Interval> intervals = new ArrayList<>();
    Parts shares = null;
    double from = 0;
    for (int row = 0; row < node.rows(); row++) {
      if (gpu.at(row, Column.GPU_SEEN) > 0) {
        shares = new Parts();
        shares.add(Use.IDLE, 1);
        shares.move(
            Use.IDLE, Use.USEFUL, gpu.at(row, Column.GPU_BUSY) / gpu.at(row, Column.GPU_SEEN));
      }
      double to = from + node.at(row, Column.CLOCK);
      if (shares != null) {
        intervals.add(new Interval(from, to, shares));
      }
      from = to;
    }
    return intervals;
  }

  /** The first GPUs, each with its number in the place of a rank. Busy time counts as useful. */
  public List<Lane> gpuLanes() {
    return gpuLanes;
  }

  /** In the order of the ranks. */
  public Collection<Lane> lanes() {
    return lanes.values();
  }
}
