package jbind.job;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jbind.account.LaneText;
import jbind.account.Timeline;
import jbind.account.Use;
import jbind.samples.JobLine;

/** One run of a job, from the entries of its record and of its launches that have left none yet. */
public final class JobRun {
  /** A collector saves at least every 30 s, unless the launch is huge. */
  private static final double FRESH_SECONDS = 120;

  /** Steps that began this long before the script are those of an earlier job with its id. */
  private static final double CLOCKS_DIFFER_SECONDS = 300;

  private static final double BROKERS_OWN_SECONDS = 2;

  public final JobFacts facts;

  /** In the order of their start. */
  public final List<Entry> steps;

  /** The batch script or Flux's brokers. */
  public final Optional<Entry> script;

  public final double started;
  public final double seconds;
  public final JobEnding ending;

  /** 0 if it has none, or that is not known. */
  public final long limitSeconds;

  final boolean lostNode;

  private final List<Entry> entries;

  /**
   * There must be an entry. The scheduler is asked only where they leave the ending open.
   *
   * @param now in seconds since 1970
   */
  public JobRun(
      List<Entry> all,
      boolean hasLaterRun,
      double now,
      Function<JobFacts, Optional<SchedulersView>> scheduler) {
    script =
        all.stream()
            .filter(entry -> entry.name().equals(JobLine.WHOLE_JOB))
            .max(Comparator.comparingDouble(Entry::started));
    double earliest = script.map(own -> own.started() - CLOCKS_DIFFER_SECONDS).orElse(0.0);
    entries =
        all.stream()
            .filter(entry -> entry.started() >= earliest)
            .sorted(Comparator.comparingDouble(Entry::started))
            .toList();
    steps = entries.stream().filter(Entry::isStep).toList();
    facts = script.orElse(entries.get(0)).job();
    boolean knowsStart = script.isEmpty() && facts.isCovered() && facts.started() > 0;
    started = Math.min(entries.get(0).started(), knowsStart ? facts.started() : Double.MAX_VALUE);
    Entry latest = entries.stream().max(Comparator.comparingDouble(Entry::ended)).orElseThrow();
    seconds = latest.ended() - started;

    Entry last =
        script.orElse(
            steps.isEmpty()
                ? latest
                : steps.stream().max(Comparator.comparingDouble(Entry::ended)).orElseThrow());
    boolean isClosed =
        script
            .map(Entry::hasEnded)
            .orElse(!latest.isStep() || (!facts.isCovered() && latest.hasEnded()));
    boolean wasEnded = last.wasToldToEnd() || (last.status() & 0x7f) != 0;
    boolean isRecent = now - latest.ended() < FRESH_SECONDS;
    // A time limit, or the failure of another node, reaches a job as the signal of a cancel does.
    boolean isInDoubt = wasEnded && (facts.limitSeconds() == 0 || facts.nodes() > 1);
    boolean asks = !hasLaterRun && (!isClosed || (isInDoubt && isRecent));
    Optional<SchedulersView> view = asks ? scheduler.apply(facts) : Optional.empty();
    limitSeconds =
        Math.max(facts.limitSeconds(), view.map(SchedulersView::limitSeconds).orElse(0L));
    lostNode =
        entries.stream().anyMatch(entry -> entry.job().lostNode())
            || view.map(SchedulersView::lostNode).orElse(false);
    if (hasLaterRun) {
      ending = JobEnding.REQUEUED;
    } else if (!isClosed && view.map(SchedulersView::runs).orElse(isRecent)) {
      ending = JobEnding.RUNNING;
    } else if (lostNode) {
      ending = JobEnding.LOST_NODE;
    } else if (entries.stream().anyMatch(Entry::ranOutOfMemory)) {
      ending = JobEnding.outOfMemory(memoryLimitBytes());
    } else {
      // The scheduler's clock has run since before the prolog.
      double age = facts.started() > 0 ? latest.ended() - facts.started() : 0;
      ending = JobEnding.of(last, Math.max(seconds, age), limitSeconds);
    }
  }

  /** For each node; 0 if it has none. */
  public long memoryLimitBytes() {
    return entries.stream()
        .filter(Entry::ranOutOfMemory)
        .mapToLong(Entry::memoryLimitBytes)
        .filter(bytes -> bytes > 0)
        .findFirst()
        .orElse(facts.memoryBytes());
  }

  /** The script and the steps. */
  public List<Entry> launches() {
    return Stream.concat(script.stream(), steps.stream()).toList();
  }

  /** Whether the figures are of all that the job did, and so can be held against what it has. */
  public boolean isWhole() {
    return facts.isCovered() && steps.stream().noneMatch(Entry::isLast);
  }

  /** Where only some steps are profiled, the rest of the job is not known to have been idle. */
  public int cores() {
    return Math.max(
        facts.cores(),
        facts.cores() > 0 && facts.isCovered()
            ? 0
            : launches().stream().mapToInt(Entry::cores).max().orElse(0));
  }

  public int nodes() {
    return Math.max(
        facts.nodes(),
        (int)
            launches().stream()
                .flatMap(entry -> entry.hosts().stream())
                .map(Entry.HeldNode::host)
                .distinct()
                .count());
  }

  public int gpus() {
    return Math.max(
        facts.gpus(),
        launches().stream().mapToInt(entry -> entry.figures().gpus().size()).max().orElse(0));
  }

  /** The launch that held most core time, of the steps if there are any. */
  public Optional<Entry> main() {
    return steps.stream()
        .max(Comparator.comparingDouble(step -> step.cores() * step.seconds()))
        .or(() -> script);
  }

  public String command() {
    return main()
        .map(entry -> entry.isStep() ? entry.shownCommand() : entry.busiest())
        .filter(text -> !text.isEmpty())
        .orElse(facts.name());
  }

  /** The name alone of the program that ran longest. */
  public String program() {
    String first =
        main()
            .map(Entry::busiest)
            .filter(text -> !text.isEmpty())
            .orElse(command())
            .split(" ", 2)[0];
    return first.substring(first.lastIndexOf('/') + 1);
  }

  /**
   * The cores that the script had a use for. Flux's brokers have threads of their own, so there it
   * goes by the work that was done for more than a moment.
   */
  int coresOfScript() {
    Entry own = script.orElseThrow();
    List<Entry.Track> lanes =
        own.timeline().stream().filter(track -> track.kind().equals("rank")).toList();
    if (facts.scheduler().equals(JobFacts.SLURM) || lanes.isEmpty()) {
      return Math.min(own.threads(), own.cores());
    }
    double each = (double) own.cores() / Math.max(1, own.figures().size());
    double mean =
        lanes.stream()
            .mapToDouble(lane -> Math.round(each * sustainedUse(lane)))
            .average()
            .orElseThrow();
    return (int) Math.max(1, Math.round(mean * own.figures().size()));
  }

  /** A broker's own start and end take a second or two. */
  private static double sustainedUse(Entry.Track lane) {
    List<Timeline.Interval> busiestFirst =
        LaneText.parse(lane.intervals()).stream()
            .sorted(Comparator.comparingDouble(interval -> -interval.shares().of(Use.USEFUL)))
            .toList();
    double seconds = 0;
    for (Timeline.Interval interval : busiestFirst) {
      seconds += interval.to() - interval.from();
      if (seconds > BROKERS_OWN_SECONDS) {
        return interval.shares().of(Use.USEFUL);
      }
    }
    return 0;
  }

  /** Whether the step's processes were counted as the script's too. */
  boolean isWithinScript(Entry step) {
    return script.isPresent() && !step.name().startsWith(JobFacts.SLURM);
  }

  /** Null if a launch was killed, which takes its CPU time with it. */
  public Double cpuSeconds() {
    List<Double> each =
        launches().stream()
            .filter(entry -> !entry.isStep() || !isWithinScript(entry))
            .map(entry -> entry.figures().cpuSeconds())
            .toList();
    return each.stream().anyMatch(Objects::isNull)
        ? null
        : each.stream().mapToDouble(seconds -> seconds).sum();
  }

  /** The most that one launch held on one node; null if that is not known. */
  public Long memoryBytes() {
    return launches().stream()
        .map(Entry::figures)
        .flatMap(figures -> Stream.of(figures.nodeMemoryBytes(), figures.memoryBytes()))
        .filter(Objects::nonNull)
        .max(Long::compare)
        .orElse(null);
  }
}
