package jbind.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import jbind.linux.IdSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jbind-exec with a shell as the launcher. The guest has it under real mpirun and srun. */
class ExecTest {
  private static final String RANK_1 = "LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 ";

  private Shell shell;
  private IdSet cpus;

  @BeforeEach
  void useScratch(@TempDir Path directory) {
    shell = new Shell(directory);
    cpus = shell.twoCores();
  }

  private List<String> launch(Object launchersCpus, String rank) {
    return shell.run("taskset -pc " + launchersCpus + " $$ >/dev/null; " + rank + "; exit").lines();
  }

  @Test
  void undoesTheLaunchersBindingThroughAWrapperScript() {
    String wrapped = "taskset -c " + cpus.get(0) + " sh -c 'jbind-exec \"$@\"; exit' - ";
    assertEquals(List.of("" + cpus.get(1)), launch(cpus, RANK_1 + wrapped + Shell.MASK));
  }

  @Test
  void neverLeavesTheLaunchersCpus() {
    assertEquals(
        List.of("" + cpus.get(0)), launch(cpus.get(0), RANK_1 + "jbind-exec " + Shell.MASK));
  }

  @Test
  void leavesARankThatJbindHasBoundAlready() {
    String inner = "taskset -c " + cpus.get(0) + " jbind run jbind-exec ";
    assertEquals(List.of("" + cpus.get(0)), launch(cpus, RANK_1 + inner + Shell.MASK));
  }

  @Test
  void withoutALauncherItIsTheOnlyRank() {
    assertEquals(List.of("1", "2"), launch(cpus, "jbind-exec printenv JBIND_SIZE OMP_NUM_THREADS"));
  }

  @Test
  void theOneThreadThatTorchrunSetsIsNotTheUsers() {
    String rank =
        "LOCAL_RANK=0 LOCAL_WORLD_SIZE=1 OMP_NUM_THREADS=1 jbind-exec printenv OMP_NUM_THREADS";
    assertEquals(List.of("2"), launch(cpus, rank));
    assertEquals(List.of("1"), launch(cpus, "OMP_NUM_THREADS=1 bash -c '" + rank + "; exit'"));
  }

  @Test
  void slurmsCountsByNodeAreRead() {
    String rank =
        "SLURM_LOCALID=0 SLURM_CPUS_ON_NODE=9999 SLURM_STEP_TASKS_PER_NODE='3(x2),2,5(x10)' SLURM_NODEID=";
    String size = " jbind-exec printenv JBIND_SIZE 2>/dev/null;";
    assertEquals(
        List.of("3", "2", "5"),
        shell.run(rank + 1 + size + rank + 2 + size + rank + 12 + size).lines());
  }

  @Test
  void aBadOptionStopsTheRankAndSenselessVariablesDoNot() {
    shell.run("JBIND=smtt jbind-exec echo ran").assertRefused("did you mean");
    Shell.Result odd = shell.run("LOCAL_RANK=2 LOCAL_WORLD_SIZE=2 jbind-exec echo ran");
    assertEquals("ran\n", odd.out());
    assertTrue(odd.err().contains("LOCAL_RANK"), odd.err());
  }
}
