package jbind.samples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jbind.base.BadInputException;

/**
 * What one collector saw of one launch on its node. docs/formats.md has the lines.
 *
 * @param cpus how many the ranks have together
 * @param heldCores those that the launch was given; 0 if that is not known
 * @param quota the whole CPUs that a quota allows; 0 if there is none
 * @param missing the files of /proc that the kernel lacks
 * @param memoryBytes the most that all the ranks held at once
 * @param paceNs how long a fixed loop took
 * @param startedNs since 1970
 * @param widthNs that of most intervals
 * @param counters whether hardware events were counted, or why not
 */
public record NodeSamples(
    String host,
    String launch,
    int cpus,
    int heldCores,
    int quota,
    List<String> missing,
    long memoryBytes,
    long paceNs,
    long startedNs,
    long widthNs,
    Series series,
    Glances glances,
    String counters,
    Sockets sockets,
    List<RankSamples> ranks,
    List<GpuSamples> gpus) {
  private static final int VERSION = 1;
  private static final double MOST_SECONDS = 1e9;

  /**
   * The lines of one node's file.
   *
   * @param times of every rank whose line is whole
   * @param node null unless it and the samples of all its ranks are whole, which a writer that was
   *     killed may not have left them
   * @param job null under {@code jbind measure}
   */
  public record Lines(List<RankTimes> times, NodeSamples node, JobLine job) {}

  public static Lines read(String text) {
    List<RankTimes> times = new ArrayList<>();
    NodeSamples node = null;
    Series.Header header = null;
    int expected = 0;
    JobLine job = null;
    for (String line : text.split("\n", -1)) {
      try {
        FlatJson json = new FlatJson(line);
        if (json.has("node") && node == null) {
          header = new Series.Header(json.text("rank_columns"));
          expected = json.smallNumber("ranks");
          node = of(json);
        } else if (json.has("job_of")) {
          job = JobLine.of(json);
        } else if (json.has("gpu")) {
          GpuSamples gpu = GpuSamples.of(json);
          FlatJson.require(node != null && gpu.series().rows() == node.series.rows());
          node.gpus.add(gpu);
        } else {
          RankTimes rank = RankTimes.of(json);
          times.add(rank);
          if (node != null) {
            RankSamples samples = RankSamples.of(json, rank, header);
            FlatJson.require(samples.series().rows() == node.series.rows());
            node.ranks.add(samples);
          }
        }
      } catch (IllegalArgumentException | BadInputException e) {
        // The counts show what is missing.
      }
    }
    return new Lines(times, node != null && node.ranks.size() == expected ? node : null, job);
  }

  private static NodeSamples of(FlatJson json) {
    long stepNs = json.number("glance_step_ns");
    NodeSamples node =
        new NodeSamples(
            json.text("node"),
            json.text("launch"),
            json.smallNumber("cpus"),
            json.smallNumber("held_cores"),
            json.smallNumber("quota"),
            Arrays.asList(json.text("missing").split(" ", -1)),
            json.number("memory_bytes"),
            json.number("pace_ns"),
            json.number("started_ns"),
            json.number("width_ns"),
            new Series(new Series.Header(json.text("columns")), json.numbers("samples")),
            new Glances(stepNs, stepNs * json.number("first_glance"), json.numbers("glances")),
            json.text("counters", "absent"),
            Sockets.of(json),
            new ArrayList<>(),
            new ArrayList<>());
    FlatJson.require(
        json.number("version") == VERSION
            && (node.cpus | node.heldCores | node.quota | node.memoryBytes | node.startedNs) >= 0
            && node.widthNs > 0
            && node.widthNs < MOST_SECONDS * 1e9
            && node.seconds() > 0
            && node.seconds() < MOST_SECONDS);
    return node;
  }

  public double seconds() {
    return series.total(Column.CLOCK);
  }

  /** The fewest of the last intervals that cover so many seconds. */
  public NodeSamples last(double seconds) {
    int first = series.rows() - 1;
    double covered = series.at(first, Column.CLOCK);
    while (first > 0 && covered < seconds) {
      covered += series.at(--first, Column.CLOCK);
    }
    List<RankSamples> recent = new ArrayList<>();
    for (RankSamples rank : ranks) {
      recent.add(rank.from(first));
    }
    List<GpuSamples> recentGpus = new ArrayList<>();
    for (GpuSamples gpu : gpus) {
      recentGpus.add(gpu.from(first));
    }
    long sinceNs = startedNs + Math.round(1e9 * (seconds() - covered));
    return new NodeSamples(
        host,
        launch,
        cpus,
        heldCores,
        quota,
        missing,
        memoryBytes,
        paceNs,
        sinceNs,
        widthNs,
        series.from(first),
        glances.since(sinceNs),
        counters,
        sockets,
        recent,
        recentGpus);
  }
}
