package jbind.hwperf;

import static jbind.hwperf.HwperfSite.HOOKS;
import static jbind.hwperf.HwperfSite.PARANOID;
import static jbind.hwperf.HwperfSite.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jbind.cluster.Cluster;
import jbind.cluster.Guest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who gets the counters, on the guest's Slurm and kernel. */
class SlurmHwperfTest {
  private static final String SHARED = "the job may share its nodes";

  private final Cluster guest = Guest.shared();
  private final HwperfSite site = new HwperfSite(guest);

  @BeforeEach
  void start() {
    site.use(HwperfSite.SLURM);
    guest.root("echo 3 >" + PARANOID).ok();
  }

  @AfterEach
  void clean() {
    site.clean();
  }

  private void assertRestored() {
    site.assertIdleAndClosed();
    assertEquals("3\nclosed", site.user("cat " + PARANOID + "; counters"));
  }

  private static void assertClosedBecause(String reason, String output) {
    List<String> lines = output.lines().toList();
    assertEquals(2, lines.size(), output);
    assertHas("jbind: hwperf was refused on n1: ", lines.get(0));
    assertHas(reason, lines.get(0));
    assertEquals("closed", lines.get(1));
  }

  @Test
  void perfWorksInsideTheJobAndNeitherBeforeNorAfter() {
    String syslogd =
        guest
            .root(
                "install -m 600 /dev/null /run/likwid.lock; busybox syslogd -nO /tmp/log & echo $!")
            .text();
    try {
      assertEquals("closed", site.user("counters"));
      String output =
          site.user(
              "batch 'counters; stat -c %U /run/likwid.lock; jbind hwperf status'"
                  + " --exclusive --constraint=hwperf");
      assertHas("open\nuser1\nopen: job=slurm-", output);
      assertHas(PARANOID + ": 3 -> 0", output);
      assertRestored();
      assertEquals("root 600", guest.root("stat -c '%U %a' /run/likwid.lock").text());
      assertEquals(
          List.of("granted", "revoked"),
          guest.root("sed -n 's/.* jbind: hwperf \\([a-z]*\\):.*/\\1/p' /tmp/log").lines());
    } finally {
      guest.root("kill " + syslogd + "; rm /run/likwid.lock /tmp/log");
    }
  }

  @Test
  void whatCannotBeGrantedIsRefusedAtSubmission() {
    site.assertRejected("-C 'fast&hwperf'", "add --exclusive");
    site.assertRejected("-C hwperf --exclusive=user", "plain --exclusive");
    site.assertRejected("-C hwperf --exclusive -p force", "force always shares");
    site.assertRejected("-C hwperf --exclusive --hwperf=fpga", "must be cpu, gpu or all");
  }

  @Test
  void aSimilarFeatureRunsClosedAndStartsNoJvm() {
    assertEquals("closed", site.user("batch counters -C nohwperf --exclusive"));
    guest.root("test ! -e /run/jbind-hwperf").ok();
  }

  @Test
  void aPreferenceOnASharedNodeStaysClosedAndIsToldOnce() {
    String output = site.user("batch 'srun true; counters' -n2 --prefer=hwperf");
    assertHas("opens no counters", output.lines().findFirst().orElseThrow());
    assertClosedBecause(SHARED, output.substring(output.indexOf('\n') + 1));
    assertRestored();
  }

  @Test
  void aPendingSharedJobCannotBeChangedIntoAnOpenOne() {
    String job = site.user("sbatch --parsable --hold -o held.out <<<$'#!/bin/bash\\ncounters'");
    String update = "scontrol update job=" + job + " features=hwperf";
    assertHas("Invalid feature", site.user("! " + update));

    // The filter is a courtesy: without it, the prolog still refuses.
    withoutFilter(
        () ->
            assertClosedBecause(
                SHARED,
                site.user(
                    update + "; scontrol release %s; ended %s; cat held.out".formatted(job, job))));
    assertRestored();
  }

  @Test
  void exclusiveInAForcedPartitionStaysClosed() {
    String output = site.user("batch counters --exclusive --prefer=hwperf -p force 2>/dev/null");
    assertClosedBecause(SHARED, output);
    assertRestored();
  }

  @Test
  void anExclusivePartitionOpensUnaskedAndTheScopeReachesTheProlog() {
    String output =
        site.user(
            "batch 'counters; cat /run/jbind-hwperf/journal' -p whole -C 'fast|hwperf' --hwperf=CPU");
    assertHas("open\n", output);
    assertHas("\"scope\":\"cpu\"", output);
    assertRestored();
  }

  @Test
  void theNextJobClosesWhatALostEpilogLeftOpen() {
    guest.root("mount --bind /bin/true " + HOOKS + "epilog").ok();
    try {
      assertEquals("open", site.user("batch true --exclusive -C hwperf; counters"));
    } finally {
      guest.root("umount " + HOOKS + "epilog").ok();
    }
    assertEquals("closed", site.user("batch counters"));
    assertRestored();
  }

  @Test
  void aSuspendedJobLosesItsGrantAndItsRunningPerf() {
    String[] jobAndPerf =
        site.user(
                """
                rm -f perf.pid
                sbatch --parsable --exclusive -C hwperf -o /dev/null \
                  --wrap 'perf stat -a -e cpu-clock sleep 600 & echo $! >perf.pid; sleep 600'
                await 'ls -l /proc/$(cat perf.pid)/fd | grep -q perf_event' 2>/dev/null
                cat perf.pid
                """)
            .split("\n", -1);
    guest.root("scontrol suspend " + jobAndPerf[0]).ok();
    assertEquals("closed", site.user("batch counters"));
    assertEquals("", guest.root("ls /proc/" + jobAndPerf[1] + "/fd 2>/dev/null; true").text());
    guest.root("scancel " + jobAndPerf[0]).ok();
    assertRestored();
  }

  @Test
  void aSuspendedAllocationWithoutStepsKeepsTheNodeClosed() {
    assertClosedBesideASuspendedJob();
  }

  /** Here the prolog does not ask the controller who else is on the node. */
  @Test
  void underContainASuspendedJobIsFoundOnTheNodeItself() {
    site.use(HwperfSite.SLURM.conf("PrologFlags=Contain"));
    assertClosedBesideASuspendedJob();
  }

  private void assertClosedBesideASuspendedJob() {
    String other = site.user("salloc --quiet --no-shell; squeue -ho %A");
    guest.root("scontrol suspend " + other).ok();
    assertClosedBecause("another job", site.user("batch counters --exclusive -C hwperf"));
    guest.root("scancel " + other).ok();
    assertRestored();
  }

  @Test
  void aFullDiskGrantsNothing() {
    guest
        .root(
            """
            mkdir -p /run/jbind-hwperf && mount -t tmpfs -o size=4k,mode=755 full /run/jbind-hwperf
            echo full >/run/jbind-hwperf/filler
            """)
        .ok();
    try {
      assertEquals(
          "jbind: hwperf was refused; the reason is in syslog\nclosed",
          site.user("batch counters --exclusive -C hwperf"));
    } finally {
      guest.root("umount /run/jbind-hwperf").ok();
    }
    assertRestored();
  }

  @Test
  void aConfigurationThatOthersCanWriteGrantsNothingAndStopsNoJob() {
    guest.write("/etc/jbind/jbind.yaml", "666", "hwperf:\n");
    assertClosedBecause("others can write", site.user("batch counters --exclusive -C hwperf"));
    assertEquals("closed", site.user("batch counters"));
    assertRestored();
  }

  @Test
  void aDamagedJournalClosesTheNodeAndDrainsIt() {
    guest.write("/run/jbind-hwperf/journal", "644", "{\"version\":1,\"jo");
    guest.root("echo 0 >" + PARANOID).ok();
    site.user("sbatch -o /dev/null --wrap true; await '[[ $(sinfo -ho %E) == Prolog* ]]'");
    assertEquals("closed", site.user("counters"));
    assertHas("journal is damaged", guest.root("cat /run/slurm/n1.log").text());
    guest.root("echo 3 >" + PARANOID).ok();
  }

  @Test
  void aMissingJvmDrainsNothingAndASiteWithoutThePluginStillTells() {
    site.use(HwperfSite.SLURM.withoutPlugin().conf("TaskProlog=" + HOOKS + "task-prolog"));
    guest.root("mv /opt/jbind/lib/jbind/java{,.away}").ok();
    try {
      assertEquals(
          "jbind: hwperf was refused; the reason is in syslog\nclosed",
          site.user("batch counters --exclusive -C hwperf"));
    } finally {
      guest.root("mv /opt/jbind/lib/jbind/java{.away,}").ok();
    }
    assertRestored();
  }

  @Test
  void ifJavaBreaksDuringAGrantTheEpilogClosesTheCountersAndDrainsTheNode() {
    String job =
        site.user(
            "sbatch --parsable --exclusive -C hwperf -o /dev/null --wrap 'sleep 600'; await '[[ $(counters) == open && $(squeue -ho %T) == RUNNING ]]'");
    guest
        .root(
            "until grep -q '\"complete\":true' /run/jbind-hwperf/journal; do sleep 0.2; done; mv /opt/jbind/lib/jbind/java{,.away}")
        .ok();
    try {
      site.user("scancel " + job + "; await '[[ $(sinfo -ho %E) == Epilog* ]]'");
      assertEquals("3\nclosed", site.user("cat " + PARANOID + "; counters"));
    } finally {
      guest.root("mv /opt/jbind/lib/jbind/java{.away,}").ok();
    }
    assertHas("revoked", guest.root("jbind hwperf revoke").text());
  }

  /** slurmctld reads its filter again when the file is newer than the one it has. */
  private void withoutFilter(Runnable test) {
    String filter = "/etc/slurm/job_submit.lua";
    guest.root("rm " + filter).ok();
    guest.write(
        filter,
        "644",
        "function slurm_job_submit() return 0 end function slurm_job_modify() return 0 end return 0");
    try {
      test.run();
    } finally {
      guest.root("sleep 1; touch /opt/jbind/share/jbind/slurm/job_submit.lua").ok();
    }
  }
}
