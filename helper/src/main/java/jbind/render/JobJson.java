package jbind.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jbind.job.Entry;
import jbind.job.JobReport;
import jbind.job.JobRun;

/** A job for programs to read. Add keys, and change none. */
public final class JobJson {
  /** A line must fit into one message of syslog. */
  private static final int MOST_NODES = 48;

  private static final int LONGEST_NAME = 64;

  private JobJson() {}

  /** A list leaves out the steps. */
  public static JsonObject of(JobReport report, boolean withSteps) {
    JobRun job = report.job();
    JsonObject json = new JsonObject();
    json.add("job", facts(report));
    json.add("account", tree(report.account().shares()));
    json.add("gpu_account", gpuAccount(report));
    json.add("causes", tree(report.causes()));
    json.addProperty("cpu_seconds", job.cpuSeconds());
    json.addProperty("node_memory_bytes", job.memoryBytes());
    json.addProperty("next_request", report.request());
    if (withSteps) {
      json.add("script", job.script.map(JobJson::launch).orElse(null));
      JsonArray steps = new JsonArray();
      job.steps.forEach(step -> steps.add(launch(step)));
      json.add("steps", steps);
    }
    return json;
  }

  private static JsonObject facts(JobReport report) {
    JobRun job = report.job();
    JsonObject json = new JsonObject();
    json.addProperty("id", job.facts.id());
    json.addProperty("scheduler", job.facts.scheduler());
    json.addProperty("cluster", job.facts.cluster());
    json.addProperty("user", report.user());
    json.addProperty("name", job.facts.name());
    json.addProperty("command", job.command());
    json.addProperty("partition", job.facts.partition());
    json.addProperty("restarts", job.facts.restarts());
    json.addProperty("nodes", job.nodes());
    json.addProperty("cores", job.cores());
    json.addProperty("gpus", job.gpus());
    json.addProperty(
        "memory_limit_bytes", job.memoryLimitBytes() > 0 ? job.memoryLimitBytes() : null);
    json.addProperty("time_limit_seconds", job.limitSeconds > 0 ? job.limitSeconds : null);
    json.addProperty("started", time(job.started));
    json.addProperty("ended", job.ending.isRunning() ? null : time(job.started + job.seconds));
    json.addProperty("elapsed_seconds", rounded(job.seconds));
    json.addProperty("ending", job.ending.word());
    json.addProperty("is_whole", job.isWhole());
    return json;
  }

  private static JsonObject launch(Entry entry) {
    JsonObject json = new JsonObject();
    json.addProperty("name", entry.name());
    json.addProperty("command", entry.shownCommand());
    json.addProperty("started", time(entry.started()));
    json.addProperty("has_ended", entry.hasEnded());
    json.add(
        "plan",
        tree(
            Map.of(
                "ranks",
                entry.ranks().stream()
                    .sorted(Comparator.comparingInt(Entry.Member::rank))
                    .toList())));
    json.add("summary", entry.summary());
    return json;
  }

  /** The line for the site, which has no command line. docs/site-report.md has the keys. */
  public static String forSite(JobReport report) {
    JobRun job = report.job();
    JsonObject json = new JsonObject();
    json.addProperty("jbind_job", 1);
    json.addProperty("id", job.facts.id());
    json.addProperty("cluster", job.facts.cluster());
    json.addProperty("user", report.user());
    json.addProperty("program", cut(job.program()));
    json.addProperty("partition", cut(job.facts.partition()));
    json.addProperty("ended", time(job.started + job.seconds));
    json.addProperty("ending", job.ending.word());
    json.addProperty("seconds", rounded(job.seconds));
    json.addProperty(
        "cores",
        Math.max(1, Math.round(report.account().coreSeconds() / Math.max(1e-6, job.seconds))));
    json.addProperty("gpus", job.gpus());
    json.add("account", tree(report.account().shares()));
    json.add("gpu_account", gpuAccount(report));
    json.add("nodes", nodes(job));
    return SampleFormats.JSON.toJson(json);
  }

  private static JsonElement nodes(JobRun job) {
    Set<String> blamed =
        job.launches().stream()
            .flatMap(launch -> launch.figures().blamedNodes().stream())
            .collect(Collectors.toSet());
    Map<String, Integer> cores = new HashMap<>();
    int most = Math.max(1, job.cores() / Math.max(1, job.nodes()));
    job.launches()
        .forEach(
            launch ->
                launch
                    .hosts()
                    .forEach(
                        host -> cores.merge(host.host(), Math.min(most, host.cores()), Math::max)));
    return tree(
        cores.keySet().stream()
            .sorted(
                Comparator.comparing((String host) -> !blamed.contains(host))
                    .thenComparing(host -> host))
            .limit(MOST_NODES)
            .map(
                host ->
                    Map.of("host", host, "cores", cores.get(host), "blamed", blamed.contains(host)))
            .map(TreeMap::new)
            .toList());
  }

  private static JsonElement gpuAccount(JobReport report) {
    Map<String, Double> shares = report.account().gpuShares();
    return tree(shares.isEmpty() ? null : shares);
  }

  /** One line for each job, with its share of each use. */
  public static void csv(List<JobReport> reports, PrintWriter out) {
    boolean isFirst = true;
    for (JobReport report : reports) {
      JsonObject row = facts(report);
      report.account().shares().forEach(row::addProperty);
      row.addProperty(
          "main_cause", report.causes().isEmpty() ? null : report.causes().get(0).name());
      if (isFirst) {
        out.println(String.join(",", row.keySet()));
      }
      isFirst = false;
      String fields =
          ReportFormats.csvFields(
              row.asMap().values().stream()
                  .map(value -> value.isJsonNull() ? "" : value.getAsString())
                  .toArray(String[]::new));
      out.println(fields.substring(0, fields.length() - 1));
    }
  }

  public static String text(Object json) {
    return SampleFormats.JSON.toJson(json);
  }

  private static JsonElement tree(Object value) {
    return SampleFormats.JSON.toJsonTree(value);
  }

  private static String cut(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME));
  }

  private static double rounded(double seconds) {
    return Math.max(1, Math.round(1e3 * seconds)) / 1e3;
  }

  private static String time(double seconds) {
    return Instant.ofEpochSecond((long) seconds).toString();
  }
}
