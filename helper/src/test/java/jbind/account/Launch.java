package jbind.account;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jbind.profile.JobProfile;
import jbind.profile.Tally;

/** Made-up files of nodes that are more or larger than any test machine. A launch takes 16 s. */
public final class Launch {
  private static final int ROWS = 16;
  private static final long SECOND_US = 1_000_000;
  private static final String COLUMNS =
      "PRESENT SPAN MPI PAUSED SEEN RUN DELAY BUSIEST COUNTED INSTRUCTIONS CYCLES CACHE_MISSES";

  /** One second of one rank, which works all the time unless it is told otherwise. */
  public static final class Second {
    public int rank;
    public int node;
    public int row;
    public double mpi;
    public double delay;
    public double asleep;
    public boolean isPaused;

    /** Of its work, at 2 GHz. A wait does 3 instructions per cycle, and misses no cache. */
    public double ipc = 1.5;

    public double missesPerInstruction = 0.001;
  }

  private final int nodes;
  private final int ranksOnANode;
  private final Consumer<Second> behaviour;
  private double[] gpusBusy = {};
  private final Map<String, String> replacements = new TreeMap<>();

  public Launch(int nodes, int ranksOnANode, Consumer<Second> behaviour) {
    this.nodes = nodes;
    this.ranksOnANode = ranksOnANode;
    this.behaviour = behaviour;
  }

  /** Gives a key of one node's lines another value. */
  public Launch with(int node, String key, Object value) {
    replacements.put(node + " " + key, value instanceof String ? "\"" + value + "\"" : "" + value);
    return this;
  }

  /** Gives each node GPUs of 100 W, which are so busy. The rank on core N holds GPU N. */
  public Launch withGpus(double... busy) {
    gpusBusy = busy;
    return this;
  }

  public String file(int node) {
    List<String> lines = new ArrayList<>();
    lines.add(
        """
        {"node":"n%d","version":1,"launch":"job","ranks":%d,"cpus":%d,"held_cores":%d,"missing":"",\
        "memory_bytes":1000000,"pace_ns":2000,"started_ns":1000000000000,"width_ns":1000000000,\
        "counters":"absent","sockets_ns":0,"microjoules":0,"socket_bytes":"",\
        "columns":"CLOCK","rank_columns":"%s","samples":"%s","glance_step_ns":1000000000,\
        "first_glance":1000,"glances":""}"""
            .formatted(
                node,
                ranksOnANode,
                ranksOnANode,
                ranksOnANode,
                COLUMNS,
                (SECOND_US + " ").repeat(ROWS)));
    IntStream.range(0, ranksOnANode).forEach(core -> lines.add(rank(node, core)));
    for (int gpu = 0; gpu < gpusBusy.length; gpu++) {
      lines.add(
          """
          {"gpu":%d,"address":"card%d","memory_bytes":600000000,"microjoules": 100000,"energy_ns":1000000,\
          "columns":"GPU_SEEN GPU_BUSY","samples":"%s"}"""
              .formatted(
                  gpu,
                  gpu,
                  ("1000000 " + Math.round(gpusBusy[gpu] * SECOND_US) + " ").repeat(ROWS)));
    }
    String text = String.join("\n", lines) + "\n";
    for (Map.Entry<String, String> each : replacements.entrySet()) {
      String[] where = each.getKey().split(" ", -1);
      if (where[0].equals("" + node)) {
        text =
            text.replaceAll(
                "\"" + where[1] + "\":(\"[^\"]*\"|\\w+)",
                "\"" + where[1] + "\":" + each.getValue());
      }
    }
    return text;
  }

  private String rank(int node, int core) {
    StringBuilder samples = new StringBuilder();
    double inMpi = 0;
    for (int row = 0; row < ROWS; row++) {
      Second second = new Second();
      second.rank = node * ranksOnANode + core;
      second.node = node;
      second.row = row;
      behaviour.accept(second);
      inMpi += second.mpi;
      double paused = second.isPaused ? 1 : 0;
      double run = 1 - second.delay - second.asleep;
      double instructions = 2e3 * (run - second.mpi) * second.ipc;
      double misses = instructions * second.missesPerInstruction;
      samples.append(
          List.of(
                  1.0,
                  1 - paused,
                  second.mpi,
                  paused,
                  1.0,
                  run,
                  second.delay,
                  1 - second.asleep,
                  run,
                  instructions + 6e3 * second.mpi,
                  2e3 * run,
                  misses)
              .stream()
              .map(millions -> Math.round(millions * SECOND_US) + " ")
              .collect(Collectors.joining()));
    }
    return """
        {"rank":%d,"size":%d,"host":"n%d","cores":"%d","doubts":0,"elapsed_ns":16000000000,\
        "span_ns":16000000000,"mpi_ns":%d,"cpu_ns":16000000000,"threads":1,"processes":1,\
        "uses_gpu":false,"gpus":"%4$d","probed_ns":0,"probed_instructions":0,"probed_cycles":0,\
        "lacks_library":false,"domains":"0","domain_bytes":"","samples":"%s"}"""
        .formatted(
            node * ranksOnANode + core,
            nodes * ranksOnANode,
            node,
            core,
            Math.round(inMpi * 1e9),
            samples);
  }

  public JobProfile profile() {
    return profileOf(IntStream.range(0, nodes).mapToObj(this::file).toArray(String[]::new));
  }

  static JobProfile profileOf(String... files) {
    Tally tally = new Tally();
    List.of(files).forEach(tally::addLines);
    return tally.profile();
  }
}
