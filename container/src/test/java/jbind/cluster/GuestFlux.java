package jbind.cluster;

import java.time.Duration;
import jbind.testing.Flux;
import jbind.testing.Result;
import jbind.testing.Shell;

/** This machine's Flux, run in the guest by one user. */
public record GuestFlux(String user, String directory) {
  /** Runs bash in the directory, which stops at the first failure. It may call {@code await}. */
  public Result run(String script) {
    String prelude =
        """
        set -e
        mkdir -p %2$s && cd %2$s
        export PATH=%1$s:$PWD:$PATH FLUX_SHELL_RC_PATH=/opt/jbind/share/jbind/flux
        [[ ! -e uri ]] || export FLUX_URI=$(<uri)
        await() { until eval "$1"; do sleep 1; done; }
        """
            .formatted(Flux.commands().orElseThrow(), directory);
    return Guest.shared().run(user, Duration.ofMinutes(10), prelude + script).ok();
  }

  /** {@code start} is bash such as {@code flux start}. The brokers first run {@code initial}. */
  public void start(String start, String initial) {
    String script = initial + "; echo $FLUX_URI >draft; mv draft uri; cat stop";
    run(
        """
        mkfifo stop
        %s sh -c %s >log 2>&1 &
        echo $! >pid
        await '[[ -e uri || ! -e /proc/$! ]]'
        cat log uri
        """
            .formatted(start, Shell.quote(script)));
  }

  public void stop() {
    run("echo >stop; tail --pid=$(<pid) -f /dev/null");
    Guest.shared().root("rm -r " + directory).ok();
  }
}
