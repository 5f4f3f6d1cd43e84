package jbind.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jbind.account.Cause;
import jbind.account.Use;
import jbind.base.Amounts;
import jbind.base.Text;

/** The causes of a whole job. Each has the evidence of the launch that lost most to it. */
public final class JobCauses {
  private static final double LEAST_SECONDS = 1;

  private final JobRun job;
  private final JobAccount account;

  private JobCauses(JobRun job, JobAccount account) {
    this.job = job;
    this.account = account;
  }

  public static boolean isTooShort(JobRun job) {
    return job.seconds < LEAST_SECONDS || job.launches().isEmpty();
  }

  /** The largest first, and those without a share last. */
  public static List<Cause> of(JobRun job, JobAccount account) {
    return isTooShort(job) ? List.of() : new JobCauses(job, account).all();
  }

  private List<Cause> all() {
    List<Cause> causes = new ArrayList<>();
    double unusedGpus = account.gpuShares().getOrDefault(Use.UNUSED.word(), 0.0);
    if (unusedGpus >= Cause.NOTABLE_SHARE) {
      causes.add(unusedGpus(unusedGpus));
    }
    for (Use use : Use.values()) {
      boolean isNamed = causes.stream().anyMatch(cause -> cause.name().equals(use.word()));
      if (use != Use.USEFUL
          && use != Use.UNEXPLAINED
          && account.share(use) >= Cause.NOTABLE_SHARE
          && !isNamed
          && !account.gpuLoad().excuses(use)) {
        causes.add(use == Use.UNUSED ? unusedCores() : explained(use));
      }
    }
    // Some causes are findings whatever their share, and some stand outside the account.
    Entry main = job.main().orElseThrow();
    for (Cause cause : main.figures().causes()) {
      boolean goesByShare =
          cause.share() != null
              && cause.share() >= Cause.NOTABLE_SHARE
              && account.shares().containsKey(cause.name());
      if (!goesByShare && causes.stream().noneMatch(known -> known.name().equals(cause.name()))) {
        causes.add(of(main, cause, cause.share()));
      }
    }
    causes.sort(
        Comparator.comparingDouble(cause -> -Objects.requireNonNullElse(cause.share(), -1.0)));
    return causes;
  }

  private Cause of(Entry launch, Cause cause, Double share) {
    String where = job.steps.size() > 1 && launch.isStep() ? "in " + launch.name() + ", " : "";
    return new Cause(cause.name(), share, where + cause.evidence(), cause.advice());
  }

  private static Optional<Cause> named(Entry launch, String name) {
    return launch.figures().causes().stream()
        .filter(cause -> cause.name().equals(name))
        .findFirst();
  }

  private Cause explained(Use use) {
    double share = account.share(use);
    return Stream.concat(Stream.of(account.worst(use)), job.launches().stream())
        .flatMap(
            launch -> named(launch, use.word()).map(cause -> of(launch, cause, share)).stream())
        .findFirst()
        .orElseGet(
            () ->
                new Cause(
                    use.word(),
                    share,
                    "short steps lost "
                        + Amounts.duration(share * account.coreSeconds())
                        + " of core time so",
                    "Do more work in each step."));
  }

  private Cause unusedCores() {
    double share = account.share(Use.UNUSED);
    NextRequest request = new NextRequest(job, account);
    String evidence =
        "on average, nothing was started on "
            + Amounts.rough(share * job.cores())
            + " of the "
            + Text.count(job.cores(), "core");
    String advice =
        request.needsFewerCores()
            ? "Ask for " + request.flags() + ", or start more ranks or threads."
            : job.steps.size() > 1
                ? "Run the steps side by side, or do more work in each."
                : "Move what comes before and after the step into a smaller job.";
    return new Cause(Use.UNUSED.word(), share, evidence, advice);
  }

  private Cause unusedGpus(double share) {
    return job.launches().stream()
        .sorted(Comparator.comparing(launch -> !launch.isStep()))
        .flatMap(
            launch ->
                named(launch, Use.UNUSED.word())
                    .filter(cause -> cause.evidence().contains("GPU"))
                    .map(cause -> of(launch, cause, share))
                    .stream())
        .findFirst()
        .orElse(
            new Cause(
                Use.UNUSED.word(),
                share,
                "nothing ran on the "
                    + Text.count(job.gpus(), "GPU")
                    + " for "
                    + Amounts.percent(share)
                    + " of their time",
                "Move the steps without GPUs into another job."));
  }
}
