package jbind.hwperf.grant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.Switches;
import org.junit.jupiter.api.Test;

/** A hook ends before its scheduler kills it, and grants nothing once it has been killed. */
class BudgetTest extends OnFakeNode {
  private Hooks within(int seconds, Settings settings) {
    return FakeNode.hooks(node.host(), () -> settings, 0, seconds);
  }

  @Test
  void aCommandThatHangsIsCutShortAndTheGrantIsUndone() throws IOException {
    // Without the budget this command would have its own hour, and the grant would succeed.
    job = FakeJob.asking("slurm-1", Scope.CPU);
    within(8, node.settings(Settings.Holders.KILL, "sleep 60", 3600)).prolog(job);
    assertRefused("did not finish");
  }

  @Test
  void aHookThatHoldsTheLockIsNotWaitedForForEver() throws Exception {
    Process other = HookProcess.start(node, "prolog", "slurm-9", Scope.CPU, 3);
    try {
      assertEquals("stopped", other.inputReader().readLine());
      Hooks hurried = within(1, Settings.DEFAULTS);
      hurried.epilog(job.id());
      assertHas(
          "still at work", assertThrows(IOException.class, () -> hurried.prolog(job)).getMessage());
      assertHas(
          "still at work",
          assertThrows(IOException.class, () -> hurried.epilog("slurm-9")).getMessage());
    } finally {
      other.destroyForcibly().waitFor();
    }
  }

  private Hooks startedByAScript(boolean marked, boolean alive) throws IOException {
    Files.createDirectories(node.path(State.DIRECTORY));
    if (marked) {
      node.put(State.pending(job.id()), "");
    }
    if (alive) {
      node.put("/proc/77/stat", Files.readString(Path.of("/proc/self/stat")));
    }
    closed = node.snapshot();
    return FakeNode.hooks(node.host(), () -> Settings.DEFAULTS, 77, Budget.UNLIMITED);
  }

  @Test
  void afterTheEpilogHasRemovedTheMarkNothingIsGranted() throws IOException {
    startedByAScript(false, true).prolog(job);
    assertRefused("the job ended");
  }

  @Test
  void afterTheScriptWasKilledNothingIsGranted() throws IOException {
    startedByAScript(true, false).prolog(job);
    assertRefused("prolog was killed");
  }

  @Test
  void aJobThatEndsInTheMiddleOfItsGrantHasItUndone() throws IOException {
    startedByAScript(false, true);
    Path mark = node.put(State.pending(job.id()), "");
    Settings ending = node.settings(Settings.Holders.KILL, "rm " + mark, 60);
    FakeNode.hooks(node.host(), () -> ending, 77, Budget.UNLIMITED).prolog(job);
    assertRefused("the job ended");
  }

  @Test
  void aScriptThatStillWaitsGetsItsGrant() throws IOException {
    startedByAScript(true, true).prolog(job);
    assertEquals(List.of(), job.told());
    assertEquals("0", node.get(Switches.PARANOID));
  }
}
