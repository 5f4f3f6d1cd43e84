package jbind.render;

import static jbind.base.Amounts.bytes;
import static jbind.base.Amounts.duration;
import static jbind.base.Amounts.percent;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import jbind.account.Cause;
import jbind.account.Use;
import jbind.base.Amounts;
import jbind.base.Text;
import jbind.job.Entry;
import jbind.job.JobCauses;
import jbind.job.JobReport;
import jbind.job.JobRun;

/** Jobs for people to read: one, a list of them, or two side by side. */
public final class JobLines {
  private static final int MOST_STEPS = 20;
  private static final int LONGEST_COMMAND = 50;

  private JobLines() {}

  /** What a job prints at its end. The first line is a heading for the others. */
  public static List<String> summary(JobReport report) {
    List<String> lines = new ArrayList<>(List.of(heading(report)));
    report.causes().forEach(cause -> lines.add(AccountLines.line(cause)));
    lines.addAll(remarks(report));
    return lines.stream().map(Text::oneLine).toList();
  }

  static String heading(JobReport report) {
    JobRun job = report.job();
    return "job "
        + job.facts.id()
        + ": "
        + percent(report.account().share(Use.USEFUL))
        + " of the time"
        + (job.facts.isCovered() ? "" : " in its profiled steps")
        + " was useful work, on "
        + Text.count(job.cores(), "core")
        + " for "
        + duration(job.seconds);
  }

  /** The lines that follow the causes. */
  static List<String> remarks(JobReport report) {
    JobRun job = report.job();
    List<String> lines = new ArrayList<>();
    boolean gpusAreBusy = report.account().gpuLoad().isBusy();
    job.main()
        .map(Entry::figures)
        .map(Entry.Figures::unknownBecause)
        .ifPresentOrElse(
            reason -> {
              if (job.steps.size() <= 1 || JobCauses.isTooShort(job)) {
                lines.add("not all causes are known: " + reason);
              }
            },
            () -> {
              if (report.causes().isEmpty()) {
                lines.add(AccountLines.verdict(report.account().shares(), gpusAreBusy));
              }
            });
    if (!report.account().gpuShares().isEmpty()) {
      lines.add(
          "the "
              + Text.count(job.gpus(), "GPU")
              + " had work for "
              + percent(report.account().gpuShares().get(Use.USEFUL.word()))
              + " of the time");
    }
    job.main().ifPresent(main -> lines.addAll(main.figures().notes()));
    lines.add(
        "The job "
            + job.ending.phrase()
            + (job.steps.isEmpty() ? "" : ", with " + Text.count(job.steps.size(), "step"))
            + "."
            + usage(job));
    if (!report.request().isEmpty()
        && report.causes().stream().noneMatch(cause -> cause.advice().contains(report.request()))) {
      lines.add("Next time, ask for " + report.request());
    }
    return lines;
  }

  private static String usage(JobRun job) {
    List<String> used = new ArrayList<>();
    if (job.cpuSeconds() != null) {
      used.add(duration(job.cpuSeconds()) + " of CPU time");
    }
    if (job.memoryBytes() != null) {
      used.add(
          bytes((double) job.memoryBytes())
              + (job.memoryLimitBytes() > 0
                  ? " of its " + bytes((double) job.memoryLimitBytes())
                  : "")
              + " of memory on a node");
    }
    if (job.limitSeconds > 0) {
      used.add(percent(job.seconds / job.limitSeconds) + " of its time limit");
    }
    return used.isEmpty() ? "" : " It used " + String.join(", ", used) + ".";
  }

  public static String table(JobReport report) {
    List<List<String>> steps = steps(report.job());
    return String.join("\n  ", summary(report))
        + "\n\n"
        + Columns.align(facts(report))
        + (steps.size() > 1 ? "\n" + Columns.align(steps) : "");
  }

  /** Each row has a name and a value. */
  static List<List<String>> facts(JobReport report) {
    JobRun job = report.job();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("user", report.user()));
    rows.add(List.of("name", job.facts.name()));
    rows.add(List.of("command", job.command()));
    rows.add(List.of("partition", job.facts.partition()));
    rows.add(List.of("started", time(job.started)));
    rows.add(
        List.of(
            "requeued",
            job.facts.restarts() == 0
                ? ""
                : Text.count(job.facts.restarts(), "time") + "; this is the last run"));
    rows.add(
        List.of(
            "given",
            Text.count(job.nodes(), "node")
                + ", "
                + Text.count(job.cores(), "core")
                + (job.gpus() > 0 ? ", " + Text.count(job.gpus(), "GPU") : "")));
    return rows.stream().filter(row -> !row.get(1).isEmpty()).map(JobLines::oneLine).toList();
  }

  private static List<String> oneLine(List<String> row) {
    return row.stream().map(Text::oneLine).toList();
  }

  /** The first row has the headings. Of many steps, it has those with the most core time. */
  static List<List<String>> steps(JobRun job) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "step",
                    "ranks",
                    "cores",
                    "time",
                    "useful",
                    "main cause",
                    "cpus of its ranks",
                    "command")));
    for (Entry step : largestSteps(job)) {
      Entry.Figures figures = step.figures();
      rows.add(
          oneLine(
              List.of(
                  step.name(),
                  "" + figures.size(),
                  "" + step.cores(),
                  duration(step.seconds()),
                  percent(figures.account().get(Use.USEFUL.word())),
                  mainCause(figures.causes()),
                  plan(step),
                  cut(step.shownCommand()))));
    }
    if (job.steps.size() > MOST_STEPS) {
      rows.add(
          List.of("and " + (job.steps.size() - MOST_STEPS) + " more", "", "", "", "", "", "", ""));
    }
    return rows;
  }

  static List<Entry> largestSteps(JobRun job) {
    return job.steps.stream()
        .sorted(Comparator.comparingDouble(step -> -step.cores() * step.seconds()))
        .limit(MOST_STEPS)
        .sorted(Comparator.comparingDouble(Entry::started))
        .toList();
  }

  private static String plan(Entry step) {
    return cut(
        String.join(
            " / ",
            step.ranks().stream()
                .sorted(Comparator.comparingInt(Entry.Member::rank))
                .map(Entry.Member::cpus)
                .toList()));
  }

  private static String cut(String text) {
    return text.length() > LONGEST_COMMAND ? text.substring(0, LONGEST_COMMAND) + "..." : text;
  }

  private static String mainCause(List<Cause> causes) {
    return causes.isEmpty() ? "-" : AccountLines.title(causes.get(0));
  }

  private static String time(double seconds) {
    return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")
        .format(Instant.ofEpochSecond((long) seconds).atZone(ZoneId.systemDefault()));
  }

  /** The first row has the headings, and each other is a job. */
  public static List<List<String>> list(List<JobReport> reports) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "job",
                    "started",
                    "ending",
                    "cores",
                    "time",
                    "useful",
                    "main cause",
                    "command")));
    for (JobReport report : reports) {
      JobRun job = report.job();
      rows.add(
          oneLine(
              List.of(
                  job.facts.id(),
                  time(job.started),
                  job.ending.word(),
                  "" + job.cores(),
                  duration(job.seconds),
                  percent(report.account().share(Use.USEFUL)),
                  mainCause(report.causes()),
                  cut(job.command()))));
    }
    return rows;
  }

  /**
   * The first row has the headings. A row in which the jobs are alike is left out, but for the
   * time.
   */
  public static List<List<String>> comparison(JobReport first, JobReport second) {
    List<List<String>> rows = new ArrayList<>();
    BiConsumer<String, Function<JobReport, Object>> add =
        (name, value) ->
            rows.add(oneLine(List.of(name, "" + value.apply(first), "" + value.apply(second))));
    add.accept("command", report -> cut(report.job().command()));
    add.accept("partition", report -> report.job().facts.partition());
    add.accept("nodes", report -> report.job().nodes());
    add.accept("cores", report -> report.job().cores());
    add.accept("GPUs", report -> report.job().gpus());
    add.accept("memory limit", report -> bytes((double) report.job().facts.memoryBytes()));
    add.accept("time limit", report -> duration((double) report.job().limitSeconds));
    add.accept("steps", report -> report.job().steps.size());
    add.accept("ranks", report -> report.job().main().map(main -> main.figures().size()).orElse(0));
    add.accept("threads", report -> report.job().main().map(Entry::threads).orElse(0));
    add.accept("cpus of its ranks", report -> report.job().main().map(JobLines::plan).orElse(""));
    add.accept("ending", report -> report.job().ending.word());
    for (Use use : Use.values()) {
      if (Math.abs(first.account().share(use) - second.account().share(use)) >= 0.02) {
        add.accept(use.word(), report -> percent(report.account().share(use)));
      }
    }
    add.accept(
        "main cause", report -> report.causes().isEmpty() ? "none" : report.causes().get(0).name());
    rows.removeIf(row -> row.get(1).equals(row.get(2)));
    add.accept("core time", report -> duration(report.job().cores() * report.job().seconds));
    String ratio =
        " ("
            + Amounts.decimal(second.job().seconds / Math.max(1e-3, first.job().seconds), 2)
            + " times)";
    rows.add(
        List.of("time", duration(first.job().seconds), duration(second.job().seconds) + ratio));
    rows.add(0, oneLine(List.of("job", first.job().facts.id(), second.job().facts.id())));
    return rows;
  }

  public static String aligned(List<List<String>> rows) {
    return Columns.align(rows);
  }
}
