package jbind.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What the scheduler still knows of a job.
 *
 * @param limitSeconds 0 if it has none, or does not say
 * @param lostNode whether a node's failure ended it
 */
public record SchedulersView(boolean runs, long limitSeconds, boolean lostNode) {
  private static final int MOST_SECONDS = 2;

  /** Empty if the scheduler gives no answer. It costs the scheduler a request, so ask seldom. */
  public static Optional<SchedulersView> of(JobFacts job) {
    boolean isSlurm = job.scheduler().equals(JobFacts.SLURM);
    String number = JobFacts.plain(job.number());
    List<String> words =
        isSlurm
            ? List.of(
                "squeue", "--noheader", "--states=all", "--jobs=" + number, "--format=%i|%T|%l|%r")
            : List.of(
                "flux",
                "jobs",
                "--no-header",
                "--format=" + job.id() + "|{status}||{exception.type}",
                "--",
                number);
    try {
      Process process =
          new ProcessBuilder(words)
              .redirectInput(Redirect.from(new File("/dev/null")))
              .redirectErrorStream(true)
              .start();
      if (!process.waitFor(MOST_SECONDS, TimeUnit.SECONDS)) {
        process.destroyForcibly();
        return Optional.empty();
      }
      return parse(job.id(), new String(process.getInputStream().readAllBytes(), UTF_8));
    } catch (IOException | InterruptedException e) {
      return Optional.empty();
    }
  }

  static Optional<SchedulersView> parse(String id, String answer) {
    for (String line : answer.lines().toList()) {
      String[] fields = line.strip().split("\\|", -1);
      if (fields.length == 4 && fields[0].equals(id)) {
        return Optional.of(
            new SchedulersView(
                List.of("RUNNING", "RUN", "SUSPENDED").contains(fields[1]),
                JobFacts.realLimit(seconds(fields[2])),
                List.of("NodeDown", "node-failure").contains(fields[3])));
      }
    }
    return answer.contains("Invalid job id")
        ? Optional.of(new SchedulersView(false, 0, false))
        : Optional.empty();
  }

  /** Slurm writes [[days-]hours:]minutes:seconds. */
  private static long seconds(String time) {
    if (!time.matches("(\\d{1,4}-)?\\d{1,2}(:\\d\\d){1,2}")) {
      return 0;
    }
    long seconds = 0;
    for (String part : time.substring(time.indexOf('-') + 1).split(":", -1)) {
      seconds = 60 * seconds + Long.parseLong(part);
    }
    return seconds
        + (time.contains("-") ? 86_400 * Long.parseLong(time.substring(0, time.indexOf('-'))) : 0);
  }
}
