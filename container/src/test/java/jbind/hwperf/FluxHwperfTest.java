package jbind.hwperf;

import static jbind.hwperf.HwperfSite.PARANOID;
import static jbind.hwperf.HwperfSite.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.cluster.Guest;
import jbind.cluster.GuestFlux;
import jbind.testing.Flux;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The hooks under a real Flux, on the guest's kernel. Root owns the instance, since there is no IMP
 * to run hooks or other users' jobs; a job asks the kernel as user1.
 */
class FluxHwperfTest {
  private static final String CONFIGURATION =
      """
      [resource]
      noverify = true
      [[resource.config]]
      hosts = "n[0-1]"
      cores = "0-1"
      [[resource.config]]
      hosts = "n0"
      properties = ["hwperf"]

      [ingest.validator]
      disable = true

      [job-manager]
      plugins = [{ load = "perilog.so" }]
      prolog = { per-rank = true, command = ["/run/flux/hook", "prolog", "prolog"] }
      epilog = { per-rank = true, command = ["/run/flux/hook", "epilog", "epilog"] }
      housekeeping = { command = ["/run/flux/hook", "housekeeping", "epilog"] }
      """;

  /** The brokers share a kernel, so only rank 0 runs jbind. A test can put a script before it. */
  private static final String HOOK =
      """
      #!/bin/sh
      rank=$(flux getattr rank)
      [ ! -e /run/flux/before-$1 ] || . /run/flux/before-$1
      [ $rank != 0 ] || exec /opt/jbind/libexec/jbind/$2
      """;

  private static final String COUNTERS =
      """
      #!/bin/sh
      setpriv --reuid user1 perf stat -a -e cpu-clock true 2>/dev/null && echo open || echo closed
      """;

  private static final GuestFlux FLUX = new GuestFlux("root", "/run/flux");

  private static String flux(String script) {
    return FLUX.run("export JBIND=off; exec 2>&1\n" + script).text();
  }

  @BeforeAll
  static void startFlux() {
    if (Flux.canRun()) {
      Guest.shared().write("/run/flux/flux.toml", "644", CONFIGURATION);
      Guest.shared().write("/run/flux/hook", "755", HOOK);
      Guest.shared().write("/run/flux/counters", "755", COUNTERS);
      flux("echo 3 >" + PARANOID + "; mkdir run");
      FLUX.start("flux start -s2 --test-hosts=n[0-1] --test-rundir=$PWD/run -c flux.toml", "true");
    }
  }

  @BeforeEach
  void needsFlux() {
    Flux.assumeFlux();
  }

  @AfterEach
  void theNodeEndsClosedAndInService() {
    if (Flux.canRun()) {
      flux("rm -f before-* /etc/jbind/jbind.yaml; await '[[ ! -e /run/jbind-hwperf/journal ]]'");
      assertEquals("3\nclosed", flux("cat " + PARANOID + "; counters"));
      assertEquals("", flux("flux kvs eventlog get resource.eventlog | grep 'drain.*\"0' || true"));
    }
  }

  @AfterAll
  static void stopFlux() {
    if (Flux.canRun()) {
      FLUX.stop();
      Guest.shared().root("rm -r /run/jbind-hwperf").ok();
    }
  }

  /** The prolog got the id in F58, and housekeeping gets it in decimal. */
  @Test
  void theJobIsOpenAndHousekeepingClosesWhatTheEpilogMissed() {
    assertEquals(
        "open", flux("echo exit 0 >before-epilog; flux run -N1 -x --requires=hwperf counters"));
  }

  @Test
  void aSharedJobRunsClosedAndIsToldWhy() {
    String refusal = "jbind: hwperf was refused on n1: the job does not hold all";
    String rc = "-o userrc=/opt/jbind/share/jbind/flux/jbind_hwperf.lua";
    assertHas(refusal, flux("flux run -n1 --requires=hwperf --output=out " + rc + " counters"));
    assertHas(refusal, flux("cat out"));
    assertEquals("closed", flux("grep -v ^jbind: out"));
    assertEquals("lock", flux("ls /run/jbind-hwperf"));
  }

  @Test
  void aJobCancelledDuringItsPrologLeavesNothingChanged() {
    Guest.shared()
        .write(
            "/etc/jbind/jbind.yaml",
            "644",
            """
            hwperf:
              monitoring:
                commands:
                  - pause: cd /run/flux; touch paused; until [ -e cancelled ]; do sleep 1; done
                    resume: rm /run/flux/paused
            """);
    flux(
        """
        job=$(flux submit -N1 -x --requires=hwperf touch ran)
        await '[[ -e paused ]]'
        flux job raise --type=cancel $job
        touch cancelled
        flux job wait-event -q $job clean
        [[ ! -e paused && ! -e ran ]]
        """);
  }

  /** When the prolog fails on another node, Flux frees this one without waiting for the epilog. */
  @Test
  void aLateEpilogLeavesTheNextJobsGrantAlone() {
    String output =
        flux(
            """
            first=$(flux submit --urgency=0 -N2 -x --requires='hwperf or rank:1' true)
            echo '[ $rank = 0 ] || { until [ -e /run/flux/granted ]; do sleep 1; done; exit 1; }' \
              >before-prolog
            echo "if [ \\$(flux job id \\$FLUX_JOB_ID) = $(flux job id $first) ] && [ \\$rank = 0 ]; then
              until [ -e /run/flux/started ]; do sleep 1; done
              /opt/jbind/libexec/jbind/epilog; touch /run/flux/late; exit 0
            fi" >before-epilog
            echo exit 0 >before-housekeeping
            flux job urgency $first default >/dev/null
            await '[[ $(counters) == open ]]'
            touch granted
            flux run -N1 -x --requires=hwperf \
              sh -c 'touch started; until [ -e late ]; do sleep 1; done; counters'
            """);
    assertEquals("open", output);
  }
}
