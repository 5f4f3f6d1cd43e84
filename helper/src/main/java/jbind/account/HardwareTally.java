package jbind.account;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jbind.samples.Column;
import jbind.samples.Events;
import jbind.samples.GpuSamples;
import jbind.samples.NodeSamples;
import jbind.samples.RankSamples;

/** Adds up the counters and the GPUs of a launch's nodes. */
final class HardwareTally {
  static final String COUNTED = "counted";

  /**
   * With more busy CPUs of others, and more than this share, the sockets' counts are theirs too.
   */
  private static final double OTHERS_CPUS = 0.5;

  private static final double OTHERS_SHARE = 0.05;

  private final UsefulEvents events = new UsefulEvents();
  private final List<Hardware.SocketTraffic> sockets = new ArrayList<>();
  private final List<Hardware.GpuUse> gpus = new ArrayList<>();
  private String state = COUNTED;
  private double cpuSeconds;
  private double systemSeconds;
  private double cpuJoules;
  private double gpuJoules;
  private boolean lacksCpuEnergy;
  private boolean lacksGpuEnergy;

  void add(NodeSamples node, NodeTotals totals) {
    state = state.equals(COUNTED) ? node.counters() : state;
    for (RankSamples rank : node.ranks()) {
      events.add(rank);
      cpuSeconds += rank.series().total(Column.RUN);
      systemSeconds += rank.series().total(Column.SYSTEM);
    }
    double others = totals.foreignSeconds + node.series().total(Column.OTHER_CPUS_BUSY);
    boolean isAlone = others < Math.max(OTHERS_CPUS, OTHERS_SHARE * totals.cores) * node.seconds();
    lacksCpuEnergy |= !isAlone || node.sockets().watts() == 0;
    cpuJoules += node.sockets().watts() * node.seconds();
    for (Map.Entry<Long, Double> socket : node.sockets().bytesPerSecond().entrySet()) {
      if (isAlone) {
        sockets.add(
            new Hardware.SocketTraffic(
                node.host(), socket.getKey(), Shares.rounded(socket.getValue() / 1e9)));
      }
    }
    addGpus(node);
  }

  private void addGpus(NodeSamples node) {
    Set<String> cards = new HashSet<>();
    for (GpuSamples gpu : node.gpus()) {
      List<Integer> ranks = new ArrayList<>();
      for (RankSamples rank : node.ranks()) {
        if (rank.gpus().contains(gpu.index())) {
          ranks.add(rank.times().rank());
        }
      }
      ranks.sort(null);
      double seen = gpu.series().total(Column.GPU_SEEN);
      double joules = cards.add(gpu.address()) ? gpu.watts() * node.seconds() : 0;
      gpuJoules += joules;
      lacksGpuEnergy |= gpu.watts() == 0;
      gpus.add(
          new Hardware.GpuUse(
              node.host(),
              gpu.index(),
              ranks,
              seen > 0
                  ? Shares.rounded(Shares.of(gpu.series().total(Column.GPU_BUSY), seen))
                  : null,
              gpu.memoryBytes() > 0 ? gpu.memoryBytes() : null,
              joules > 0 ? Shares.rounded(joules) : null));
    }
  }

  Hardware hardware() {
    Events useful = state.equals(COUNTED) ? events.total() : null;
    useful = useful == null ? Events.NONE : useful;
    double userSeconds = useful.seconds() * (1 - Shares.of(systemSeconds, cpuSeconds));
    Double cpus = lacksCpuEnergy ? null : Shares.rounded(cpuJoules);
    return new Hardware(
        state,
        known(useful.instructions()),
        known(useful.cycles()),
        known(useful.cacheMisses()),
        useful.cycles() > 0 && userSeconds > 0
            ? Shares.rounded(useful.cycles() / userSeconds / 1e9)
            : null,
        sockets,
        cpus,
        lacksCpuEnergy || lacksGpuEnergy ? null : Shares.rounded(cpuJoules + gpuJoules),
        gpus);
  }

  private static Long known(double count) {
    return count >= 1 ? Math.round(count) : null;
  }
}
