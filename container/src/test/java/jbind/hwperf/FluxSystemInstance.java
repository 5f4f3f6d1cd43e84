package jbind.hwperf;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jbind.cluster.Guest;
import jbind.testing.Flux;
import jbind.testing.FluxSetUp;
import jbind.testing.Result;
import jbind.testing.Shell;

/**
 * Flux in the guest as a site runs it: owned by the user flux, with a setuid IMP, and with hwperf
 * set up from the manual. Only the manual's directories are changed. Of its 64 nodes, n1 is up.
 */
final class FluxSystemInstance {
  private static final Duration DEADLINE = Duration.ofMinutes(4);

  /** What a site has before it adds jbind, and the manual does not show. */
  private static final String NODES =
      """
      [bootstrap]
      curve_cert = "/home/flux/curve.cert"
      hosts = [
        { host = "n1", bind = "ipc:///home/flux/n1", connect = "ipc:///home/flux/n1" },
        { host = "n[2-64]" },
      ]
      """;

  private static final String SHELLS =
      """
      [exec]
      allowed-users = ["flux"]
      allowed-shells = ["/usr/libexec/flux/flux-shell"]
      """;

  /** The guest has no systemd, so this runs what the unit flux-STAGE@JOB would. */
  private static final String SYSTEMCTL =
      """
      #!/bin/sh
      unit=${2#flux-}
      /usr/libexec/flux/flux-run-system-scripts ${unit%@*}
      status=$?
      echo ${unit%@*} $status >>/run/flux-test/units
      exit $status
      """;

  /**
   * The IMP gives the hooks a fixed PATH, and ends unless it finds systemd's cgroups. The copy of
   * the configuration takes the changes, so unmounting it undoes them.
   */
  private static final String PREPARE =
      """
      echo flux:x:42100:42100::/home/flux:/bin/bash >>/etc/passwd
      echo flux:x:42100: >>/etc/group
      install -d -o flux -g flux /home/flux
      mkdir /run/flux-test
      cp -a /etc/flux /run/flux-test/etc
      mount --bind /run/flux-test/etc /etc/flux
      rm -rf /etc/flux/imp/conf.d /etc/flux/system/*
      install -m 4755 /usr/libexec/flux/flux-imp /run/flux-test/imp
      mount --bind /run/flux-test/imp /usr/libexec/flux/flux-imp
      ln -s $(command -v flux) /usr/sbin/flux
      if [[ ! -e /sys/fs/cgroup/cgroup.controllers ]]; then
        mkdir /sys/fs/cgroup/systemd
        mount -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd
      fi
      """;

  private static final String UNDO =
      """
      umount -l /etc/flux /usr/libexec/flux/flux-imp
      [[ ! -e /sys/fs/cgroup/systemd ]] || { umount /sys/fs/cgroup/systemd; rmdir $_; }
      rm -rf /usr/sbin/{flux,systemctl} /run/flux-test /run/jbind-hwperf /home/flux
      sed -i /^flux:x:42100:/d /etc/passwd /etc/group
      """;

  private final Path commands = Flux.commands().orElseThrow();
  private final String configuration = builtin("confdir");
  private final String programs = builtin("libexecdir");

  static boolean canRun() {
    return Flux.commands().isPresent()
        && ask("flux version").contains("libflux-security")
        && Files.exists(Path.of(builtin("libexecdir"), "flux-imp"));
  }

  static void assumeImp() {
    assumeTrue(Flux.commands().isPresent(), "flux is not on PATH");
    assumeTrue(canRun(), "the flux on PATH has no flux-security, or no IMP");
  }

  void start() {
    root(PREPARE);
    write("/usr/sbin/systemctl", "755", SYSTEMCTL);
    write("/etc/flux/imp/conf.d/shells.toml", "644", SHELLS);
    write("/etc/flux/system/conf.d/nodes.toml", "644", NODES);

    root(FluxSetUp.commands());
    write("/etc/flux/imp/conf.d/run.toml", "644", FluxSetUp.impConfiguration());
    write("/etc/flux/system/conf.d/system.toml", "644", FluxSetUp.systemConfiguration());

    owner(
            here(
                """
                flux keygen curve.cert
                mkdir run
                env -u FLUX_URI flux broker --config-path=/etc/flux/system/conf.d \
                  -Srundir=$PWD/run -Slocal-uri=$FLUX_URI -Sbroker.quorum=1 \
                  sh -c 'touch up; exec tail -f /dev/null' >log 2>&1 &
                echo $! >pid
                until [[ -e up || ! -e /proc/$! ]]; do sleep 1; done
                cat log up
                """))
        .ok();
  }

  void remove() {
    owner("kill $(<pid) && tail --pid=$(<pid) -f /dev/null");
    root(UNDO);
  }

  Result user(String script) {
    return run("user1", script);
  }

  Result owner(String script) {
    return run("flux", script);
  }

  /** Housekeeping holds the node after the job has ended. */
  void awaitIdle() {
    owner(
            """
            flux queue idle --quiet
            while [[ -n $(flux housekeeping list --no-header) ]]; do sleep 1; done
            """)
        .ok();
  }

  /** The stage and exit status of each hook since the last call. */
  List<String> takeEndedUnits() {
    return root("cat /run/flux-test/units; rm /run/flux-test/units").lines();
  }

  private Result run(String user, String script) {
    String prelude = "set -e; export FLUX_URI=local:///home/flux/run/local PATH=%s:$PATH\n";
    return Guest.shared().run(user, DEADLINE, prelude.formatted(commands) + script);
  }

  private Result root(String script) {
    return run("root", here(script)).ok();
  }

  private void write(String path, String mode, String content) {
    Guest.shared().write(here(path), mode, here(content));
  }

  /** Turns the manual's directories into this installation's. */
  private String here(String text) {
    return text.replace("/usr/local/", "/opt/jbind/")
        .replace("/etc/flux", configuration)
        .replace("/usr/libexec/flux", programs);
  }

  private static String builtin(String key) {
    return ask("flux config builtin " + key);
  }

  private static String ask(String command) {
    return Shell.plain(Shell.CHECKOUT).with("PATH", System.getenv("PATH")).run(command).text();
  }
}
