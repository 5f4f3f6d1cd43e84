package jbind.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import jbind.account.Use;

/** What to ask for next time, as flags to paste. It names only what should change. */
public final class NextRequest {
  private static final double MEMORY_MARGIN = 1.3;
  private static final double TIME_MARGIN = 1.5;

  /** A request is left alone unless it is more than twice what the margin gives. */
  private static final double WORTH_CHANGING = 2;

  /** jbind itself needs some of it. */
  private static final long LEAST_MEBIBYTES = 200;

  private static final long LEAST_MINUTES = 5;

  private final JobRun job;
  private final JobAccount account;
  private final boolean isSlurm;

  public NextRequest(JobRun job, JobAccount account) {
    this.job = job;
    this.account = account;
    isSlurm = job.facts.scheduler().equals(JobFacts.SLURM);
  }

  /** A job that was cut short, or is seen only in part, may have needed more than it shows. */
  private boolean showsItsNeeds() {
    return job.isWhole()
        && job.ending.word().equals(JobEnding.COMPLETED.word())
        && !JobCauses.isTooShort(job);
  }

  /** The most that the steps had at one time. */
  private int atOnce(ToIntFunction<Entry> amount) {
    return job.steps.stream()
        .mapToInt(
            step ->
                job.steps.stream()
                    .filter(
                        other ->
                            other.started() <= step.started() && step.started() < other.ended())
                    .mapToInt(amount)
                    .sum())
        .max()
        .orElse(0);
  }

  private int neededCores() {
    int ofScript =
        job.script
            .map(
                script ->
                    job.steps.isEmpty()
                        ? job.coresOfScript()
                        : (int) Math.round(script.coreSeconds(Use.USEFUL) / script.seconds()))
            .orElse(0);
    return Math.max(1, Math.max(atOnce(Entry::cores), ofScript));
  }

  boolean needsFewerCores() {
    return showsItsNeeds() && neededCores() < job.cores() && account.share(Use.UNUSED) >= 0.1;
  }

  /** Empty if the request suited the job. */
  public String flags() {
    List<String> flags = new ArrayList<>();
    if (needsFewerCores()) {
      flags.add(shape());
    }
    if (showsItsNeeds()
        && account.gpuShares().getOrDefault(Use.UNUSED.word(), 0.0) >= 0.1
        && usedGpus() < job.gpus()) {
      flags.add(
          isSlurm
              ? (usedGpus() == 0 ? "--gres=none" : "--gpus=" + usedGpus())
              : "--gpus-per-slot=" + Math.min(1, usedGpus()));
    }
    long mebibytes = mebibytes();
    if (isSlurm && mebibytes > 0) {
      flags.add(
          "--mem="
              + (mebibytes < 4096
                  ? (mebibytes + 99) / 100 * 100 + "M"
                  : (mebibytes + 1023) / 1024 + "G"));
    }
    long minutes = minutes();
    if (minutes > 0) {
      flags.add(
          isSlurm
              ? String.format(Locale.ROOT, "--time=%d:%02d:00", minutes / 60, minutes % 60)
              : "--time-limit=" + minutes + "m");
    }
    return String.join(" ", flags);
  }

  private long usedGpus() {
    return job.launches().stream()
        .mapToLong(
            launch -> launch.figures().gpus().stream().filter(Entry.GpuFigure::mayBeInUse).count())
        .max()
        .orElse(0);
  }

  private String shape() {
    int tasks = Math.max(1, atOnce(step -> step.figures().size()));
    int nodes = Math.max(1, Math.min(job.nodes(), atOnce(step -> step.hosts().size())));
    int each = (neededCores() + tasks - 1) / tasks;
    return isSlurm
        ? "--nodes="
            + nodes
            + " --ntasks="
            + tasks
            + " --cpus-per-task="
            + each * job.facts.cpusPerCore()
        : "--nslots=" + tasks + " --cores-per-slot=" + each;
  }

  private long mebibytes() {
    long limit = job.memoryLimitBytes() >> 20;
    if (job.ending.word().equals("out-of-memory")) {
      return 2 * limit;
    }
    // Steps that ran side by side may each have held as much.
    long peak = job.memoryBytes() == null ? 0 : job.memoryBytes() * Math.max(1, atOnce(step -> 1));
    long needed = Math.max(LEAST_MEBIBYTES, Math.round(MEMORY_MARGIN * peak / (1 << 20)));
    return showsItsNeeds() && peak > 0 && limit > WORTH_CHANGING * needed ? needed : 0;
  }

  private long minutes() {
    if (job.ending.word().equals("time-limit")) {
      return Math.max(2, 2 * job.limitSeconds / 60);
    }
    long needed = Math.max(LEAST_MINUTES, (long) Math.ceil(TIME_MARGIN * job.seconds / 60));
    return showsItsNeeds() && job.limitSeconds > WORTH_CHANGING * 60 * needed ? needed : 0;
  }
}
