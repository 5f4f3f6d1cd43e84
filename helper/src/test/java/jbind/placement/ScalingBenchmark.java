package jbind.placement;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jbind.options.Options;
import jbind.topology.Attachment;
import jbind.topology.Gpu;
import jbind.topology.Memory;
import jbind.topology.Node;
import jbind.topology.read.Topologies;

/** Run by bench/scaling. Both nodes have 8 domains and 8 GPUs, and a rank for each core. */
public final class ScalingBenchmark {
  private static final int ROUNDS = 301;

  private ScalingBenchmark() {}

  public static void main(String[] args) {
    List<Node> nodes = List.of(node("l3:5 core:10"), node("l3:32 core:16"));
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    double[][] times = new double[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < 2; i++) {
        Node node = nodes.get(i);
        long start = clock.getCurrentThreadCpuTime();
        Planner.plan(node, Allocation.whole(node), node.cores().size(), Options.NONE);
        times[i][round] = (clock.getCurrentThreadCpuTime() - start) / 1e6;
      }
    }
    Arrays.sort(times[0]);
    Arrays.sort(times[1]);
    double small = times[0][ROUNDS / 2];
    double large = times[1][ROUNDS / 2];
    System.out.printf(
        "4,096 ranks on 4,096 cores %.2f ms = %.1f x 400 on 400 (%.2f ms)  at most 15: %s%n",
        large, large / small, small, large / small <= 15 ? "ok" : "MISSED");
  }

  private static Node node(String domain) {
    Node plain = Topologies.named("package:2 numa:4 " + domain + " pu:2");
    List<Gpu> gpus = new ArrayList<>();
    for (Memory memory : plain.memories()) {
      Attachment at = new Attachment(memory.cpus(), "", "");
      gpus.add(new Gpu(gpus.size(), Gpu.Vendor.NVIDIA, gpus.size(), Gpu.NO_TILE, "", "", true, at));
    }
    return new Node(plain.cores(), plain.memories(), gpus, List.of());
  }
}
