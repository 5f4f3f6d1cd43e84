package jbind.cluster;

import java.time.Duration;

/**
 * The node {@code n1}: an emulated machine with its own kernel, and this machine's Slurm release.
 *
 * <p>It has 2 sockets, 4 NUMA domains and 8 cores; core c is CPUs 2c and 2c + 1, and domain d is
 * CPUs 4d to 4d + 3. Jobs are confined to their cores by cgroups. Its root is this machine's, and
 * its writes stay in its own memory. It caches what it has read, so make files here before the
 * guest looks for them. Its kernel is that of the installed headers, and /lib/modules starts empty.
 * The kernel's console goes to container/target/guest-console-N.log.
 */
public final class Guest extends Cluster {
  private static Guest shared;

  private final HostScript emulator =
      new HostScript("guest/boot", HostScript.logFile("guest-console").toString(), "serve");

  private Guest() {}

  /** Boots on the first call, and dies with this JVM. Slurm starts with {@link #useSlurm}. */
  public static synchronized Guest shared() {
    if (shared == null) {
      shared = new Guest();
      shared.emulator.receive(Duration.ofMinutes(10));
    }
    return shared;
  }

  @Override
  String runAs(String user, long seconds, String encodedScript) {
    emulator.send(user + " " + seconds + " " + encodedScript);
    return emulator.receive(Duration.ofSeconds(seconds + 60));
  }
}
