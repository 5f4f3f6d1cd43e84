package jbind.job;

import jbind.base.Amounts;

/**
 * How a job ended.
 *
 * @param word for JSON and lists
 * @param phrase what follows "The job"
 */
public record JobEnding(String word, String phrase) {
  static final JobEnding RUNNING = new JobEnding("running", "is still running");
  static final JobEnding COMPLETED = new JobEnding("completed", "completed");
  static final JobEnding REQUEUED = new JobEnding("requeued", "was requeued");
  static final JobEnding CANCELLED = new JobEnding("cancelled", "was cancelled");
  static final JobEnding LOST =
      new JobEnding(
          "lost", "ended unseen, as when its node dies, so the figures end at its last sample");
  static final JobEnding LOST_NODE =
      new JobEnding(LOST.word, "lost a node, whose figures end at its last sample");

  private static final int SIGTERM = 15;

  /** A job's clock starts before its script, and Slurm may end it a moment early. */
  private static final double NEAR_THE_LIMIT = 0.9;

  static JobEnding outOfMemory(long limitBytes) {
    return new JobEnding(
        "out-of-memory",
        "ran out of memory"
            + (limitBytes > 0
                ? " at its limit of " + Amounts.bytes((double) limitBytes) + " on a node"
                : ""));
  }

  /** Takes the launch whose end was the job's, and for how long the job had run. */
  static JobEnding of(Entry last, double seconds, long limitSeconds) {
    int signal = last.status() & 0x7f;
    // A shell, and Flux's broker, report a signal as a status above 128.
    boolean wasEnded =
        last.wasToldToEnd() || signal != 0 || last.status() >> 8 > 128 || !last.hasEnded();
    if (wasEnded && limitSeconds > 0 && seconds >= NEAR_THE_LIMIT * limitSeconds) {
      return new JobEnding(
          "time-limit", "reached its time limit of " + Amounts.duration((double) limitSeconds));
    }
    if (last.wasToldToEnd() || signal == SIGTERM) {
      return CANCELLED;
    }
    if (!last.hasEnded()) {
      return LOST;
    }
    String how = signal != 0 ? "by signal " + signal : "with status " + (last.status() >> 8);
    return last.status() == 0 ? COMPLETED : new JobEnding("failed", "failed " + how);
  }

  public boolean isRunning() {
    return word.equals(RUNNING.word);
  }
}
