package jbind.hwperf;

import static jbind.hwperf.HwperfSite.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.cluster.Cluster;
import jbind.cluster.Container;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The filter and the prolog's decision on Slurm 24.11. A container's sysctls are its host's, so
 * jobs here ask for GPU counters only, and the one switch is a monitor that a grant pauses.
 */
class NewerSlurmHwperfTest {
  private static final String JOB = "batch 'cat /run/monitor' -w n1 --hwperf=gpu ";

  private final Cluster container = Container.shared();
  private final HwperfSite site = new HwperfSite(container);

  @BeforeEach
  void start() {
    site.use(HwperfSite.SLURM);
    container.write("/run/monitor", "644", "running\n");
    container.write(
        "/etc/jbind/jbind.yaml",
        "644",
        """
        hwperf:
          intel_gpu: false
          monitoring:
            commands:
              - pause: echo paused >/run/monitor
                resume: echo running >/run/monitor
        """);
  }

  @AfterEach
  void clean() {
    site.clean();
    container.root("rm /run/monitor").ok();
  }

  @Test
  void theFilterSaysWhatToType() {
    site.assertRejected("-C 'fast&hwperf'", "add --exclusive");
    site.assertRejected("-C hwperf --exclusive=mcs", "plain --exclusive");
    site.assertRejected("-C hwperf --exclusive -p shared,force", "force always shares");
    String held =
        "job=$(sbatch --parsable --hold -o /dev/null --wrap true %s); ! scontrol update job=$job %s";
    assertHas("submit it again", site.user(held.formatted("", "features=hwperf")));
    assertHas(
        "always shares", site.user(held.formatted("--exclusive -C hwperf", "partition=force")));
  }

  @ParameterizedTest
  @CsvSource({
    "--prefer=hwperf, OverSubscribe=OK",
    "--prefer=hwperf --exclusive -p force, OverSubscribe=YES",
    "--prefer=hwperf --exclusive=user, OverSubscribe=USER",
    "--exclusive, only narrows"
  })
  void thePrologRefusesAndTheJobLearnsWhy(String options, String reason) {
    String output = site.user(JOB + options + " 2>/dev/null");
    assertHas(reason, output);
    assertHas("\nrunning", output);
    site.assertIdleAndClosed();
  }

  @Test
  void aSlowSwitchIsRefusedBeforeSlurmsTimeoutDrainsTheNode() {
    site.use(HwperfSite.SLURM.conf("PrologEpilogTimeout=10"));
    container.root("sed -i 's/pause: echo/pause: sleep 60; echo/' /etc/jbind/jbind.yaml").ok();
    assertHas("did not finish", site.user(JOB + "--exclusive -C hwperf"));
    site.assertIdleAndClosed();
  }

  @Test
  void aWholeNodeWithReservedCoresIsGranted() {
    site.use(HwperfSite.SLURM.node("CpuSpecList=0"));
    assertEquals("paused", site.user(JOB + "--exclusive -C hwperf"));
    site.assertIdleAndClosed();
  }

  @ParameterizedTest
  @CsvSource({"--exclusive -C hwperf", "-p whole -C 'fast&hwperf'"})
  void aJobThatHasTheNodeAloneIsGranted(String options) {
    assertEquals("paused", site.user(JOB + options));
    site.assertIdleAndClosed();
    assertEquals("running", container.root("cat /run/monitor").text());
  }
}
