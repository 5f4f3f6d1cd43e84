package jbind.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static jbind.testing.Shell.quote;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.time.Duration;
import java.util.Base64;
import jbind.testing.Result;
import jbind.testing.Shell;

/**
 * A throw-away machine with real Slurm: the {@link Guest} or a {@link Container}.
 *
 * <pre>{@code
 * Cluster cluster = Guest.shared();
 * cluster.useSlurm(Slurm.DEFAULT.conf("Prolog=/opt/jbind/libexec/jbind/prolog"));
 * assertEquals("user1", cluster.user("srun whoami").text());
 * cluster.root("sysctl kernel.perf_event_paranoid=3").ok();
 * }</pre>
 *
 * <p>jbind is installed at /opt/jbind and on PATH. The checkout is at /checkout, read-only. Slurm's
 * logs are /run/slurm/*.log. All test classes share the machine: call {@link #useSlurm} first, and
 * afterwards undo whatever else you changed.
 *
 * <p>Scripts are bash, run one at a time in the user's home with a bare environment and no standard
 * input. What a script starts with {@code &} goes on after it has returned.
 */
public abstract sealed class Cluster permits Guest, Container {
  private static final Duration DEADLINE = Duration.ofMinutes(3);
  private static final int TIMED_OUT = 124;

  private Slurm running;

  /** Calls container/node/run-as, and returns the line that it prints. */
  abstract String runAs(String user, long seconds, String encodedScript);

  public Result root(String script) {
    return run("root", DEADLINE, script);
  }

  /** Runs as {@code user1}. There is also a {@code user2}. */
  public Result user(String script) {
    return run("user1", DEADLINE, script);
  }

  /** Fails the test if the script is still running at the deadline. */
  public synchronized Result run(String user, Duration deadline, String script) {
    String[] reply = runAs(user, deadline.toSeconds(), encode(script)).strip().split(":", -1);
    Result result =
        new Result(script, Integer.parseInt(reply[0]), decode(reply[1]), decode(reply[2]));
    assertNotEquals(TIMED_OUT, result.status(), () -> "Not done in " + deadline + result);
    return result;
  }

  /** Writes a small file owned by root, and its directories, with a mode such as "644". */
  public void write(String path, String mode, String content) {
    root("printf %%s %s | install -D -m %s /dev/stdin %s"
            .formatted(quote(content), mode, quote(path)))
        .ok();
  }

  /** Leaves Slurm idle with this configuration. It restarts only if it had another. */
  public void useSlurm(Slurm slurm) {
    if (slurm.equals(running)) {
      resetSlurm();
    } else {
      restartSlurm(slurm);
    }
  }

  /** Starts Slurm afresh, with empty logs and no memory of earlier jobs. */
  public void restartSlurm(Slurm slurm) {
    running = null;
    root("start-slurm " + slurm.arguments().stream().map(Shell::quote).collect(joining(" "))).ok();
    running = slurm;
  }

  /** Ends every job, resumes drained nodes and waits until all are idle, so epilogs have run. */
  public void resetSlurm() {
    root("reset-slurm").ok();
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(String base64) {
    return new String(Base64.getDecoder().decode(base64), UTF_8);
  }
}
