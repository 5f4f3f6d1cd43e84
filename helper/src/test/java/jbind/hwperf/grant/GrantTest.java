package jbind.hwperf.grant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.Switches;
import org.junit.jupiter.api.Test;

class GrantTest extends OnFakeNode {
  @Test
  void opensEverySwitchAndPutsEachBack() throws IOException {
    hooks.prolog(job);
    assertEquals("0", node.get(Switches.PARANOID));
    assertEquals("0", node.get(FakeNode.KPTR));
    assertEquals("0", node.get(Switches.INTEL_GPU.get(0)));
    assertEquals(job.uid(), node.host().ownership(FakeNode.LIKWID).uid());
    assertEquals("inactive", node.get("/units/collectd"));
    assertEquals("paused", node.get("/monitor"));
    assertHas("RmProfilingAdminOnly: 0", node.get(FakeNode.PARAMS));

    // What LIKWID's daemon leaves behind, and what the lock's owner can do.
    node.put("/proc/sys/kernel/nmi_watchdog", "0");
    node.put(Switches.RDPMC.get(0), "2");
    Files.setAttribute(node.path(FakeNode.LIKWID), "unix:mode", 0666);
    hooks.epilog(job.id());
    hooks.epilog(job.id());
    assertAsItWas();
    String grantee = "job=slurm-1 uid=" + job.uid() + " scope=all";
    assertEquals(
        "hwperf granted: " + grantee + "\nhwperf revoked: " + grantee, node.get("/log/syslog"));
  }

  @Test
  void aScopeOnlyNarrows() throws IOException {
    hooks.prolog(FakeJob.asking("slurm-1", Scope.CPU));
    assertEquals("0", node.get(Switches.PARANOID));
    assertEquals("1", node.get(Switches.INTEL_GPU.get(0)));
    assertHas("RmProfilingAdminOnly: 1", node.get(FakeNode.PARAMS));

    hooks.prolog(FakeJob.asking("slurm-2", Scope.GPU));
    assertEquals("3", node.get(Switches.PARANOID));
    assertEquals("0", node.get(Switches.INTEL_GPU.get(0)));
    assertHas("RmProfilingAdminOnly: 0", node.get(FakeNode.PARAMS));
  }

  @Test
  void theDefaultsLeaveNvidiaAloneAndSkipWhatTheNodeLacks() throws IOException {
    Files.delete(node.path(FakeNode.LIKWID));
    Files.delete(node.path(Switches.INTEL_GPU.get(0)));
    node.hooks(Settings.DEFAULTS).prolog(job);
    assertEquals("0", node.get(Switches.PARANOID));
    assertHas("RmProfilingAdminOnly: 1", node.get(FakeNode.PARAMS));
    assertFalse(node.host().exists(FakeNode.LIKWID));

    job = FakeJob.asking("slurm-2", Scope.GPU);
    node.hooks(Settings.DEFAULTS).prolog(job);
    assertHas("none of the counters", job.told().get(0));
  }

  @Test
  void aGrantNeverTightensASiteThatIsMoreOpen() throws IOException {
    node.put(Switches.PARANOID, "-1");
    node.hooks(Settings.DEFAULTS).prolog(job);
    assertEquals("-1", node.get(Switches.PARANOID));
  }

  @Test
  void aRefusalChangesNothingAndIsOneLine() throws IOException {
    job = new FakeJob("slurm-1", 99, Optional.of(Scope.ALL), false, new ArrayList<>());
    hooks.prolog(job);
    assertRefused("shared node");
    assertEquals("hwperf refused: job=slurm-1: shared node", node.get("/log/syslog"));
  }

  @Test
  void aRequeuedJobDoesNotSeeItsOldRefusal() throws IOException {
    new State(node.host()).leaveNotice(job.id(), "refused");
    assertEquals("refused", node.get(State.notice(job.id())));
    node.put(State.DIRECTORY + "/" + job.id() + ".told", "");
    hooks.prolog(job);
    hooks.revoke();
    assertAsItWas();
  }

  @Test
  void aRepeatedGrantKeepsTheOriginalValues() throws IOException {
    hooks = node.hooks(Settings.DEFAULTS);
    hooks.prolog(job);
    hooks.prolog(job);
    assertEquals("0", node.get(Switches.PARANOID));
    hooks.revoke();
    assertAsItWas();
  }

  @Test
  void anyPrologRevokesButALateEpilogDoesNot() throws IOException {
    hooks = node.hooks(Settings.DEFAULTS);
    hooks.prolog(job);
    hooks.prolog(FakeJob.asking("slurm-2", Scope.CPU));
    hooks.epilog("slurm-1");
    assertEquals("0", node.get(Switches.PARANOID));
    hooks.prolog(FakeJob.ordinary("slurm-3"));
    assertAsItWas();
  }

  @Test
  void statusAndDryRunsWriteNothing() throws IOException {
    Status status = new Status(node.host(), () -> Settings.DEFAULTS);
    assertEquals("closed", status.describe(Optional.empty()).get(0));
    assertHas("perf_event_paranoid: 3 -> 0", status.previewProlog(job).toString());
    assertFalse(node.host().exists(State.DIRECTORY));
    assertAsItWas();

    node.hooks(Settings.DEFAULTS).prolog(job);
    Map<String, String> open = node.snapshot();
    assertEquals(Optional.of("slurm-1"), status.grantedJob());
    assertHas("open: job=slurm-1", status.describe(Optional.empty()).get(0));
    assertHas("would revoke", status.previewRevoke(Optional.of("slurm-1")).get(0));
    assertHas("would leave", status.previewRevoke(Optional.of("slurm-2")).get(0));
    List<String> next = status.previewProlog(FakeJob.ordinary("slurm-2"));
    assertHas("would revoke", next.get(0));
    assertHas("would grant nothing", next.get(next.size() - 1));
    assertEquals(open, node.snapshot());
  }
}
