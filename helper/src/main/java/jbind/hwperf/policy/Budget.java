package jbind.hwperf.policy;

import java.util.concurrent.TimeUnit;

/**
 * The time that one run of a hook may take. A scheduler drains the node of a hook that it has to
 * kill, so the hook must end first. Moments are those of {@link System#nanoTime}.
 *
 * @param timeout the seconds after which the hook would be killed, or {@link #UNLIMITED}
 */
public record Budget(long started, int timeout) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** A tenth of the timeout is kept for logging, telling the user and exiting. */
  public long end() {
    return started + TimeUnit.SECONDS.toNanos(timeout) / 10 * 9;
  }

  /** Undoing a grant can take as long as making it, so granting gets half of the time. */
  public long endOfGranting() {
    return started + (end() - started) / 2;
  }
}
