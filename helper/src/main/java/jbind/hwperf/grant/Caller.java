package jbind.hwperf.grant;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.switches.Host;
import jbind.os.Procfs;

/**
 * The hook script that started this JVM. The JVM can outlive it, and even the job.
 *
 * @param pid 0 where Java was started directly, and so dies when the hook is killed
 */
public record Caller(Host host, int pid) {
  /** When the hook began, as {@link System#nanoTime} counts. */
  public long started() throws IOException {
    int process = pid == 0 ? (int) ProcessHandle.current().pid() : pid;
    Optional<Procfs.Stat> stat = host.procfs().stat(process);
    double age = stat.isEmpty() ? 0 : host.procfs().secondsSinceStart(stat.get());
    return System.nanoTime() - (long) (age * TimeUnit.SECONDS.toNanos(1));
  }

  /**
   * Call this after writing the journal. The epilog removes the job's mark before it looks for a
   * journal, so either this finds no mark, or the epilog finds the journal and revokes.
   */
  void confirmWaiting(String job) {
    if (pid != 0 && (!host.exists(State.pending(job)) || host.procfs().stat(pid).isEmpty())) {
      throw new Refusal("the job ended, or its prolog was killed, before the counters were open");
    }
  }
}
