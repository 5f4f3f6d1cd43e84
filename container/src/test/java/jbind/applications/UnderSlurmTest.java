package jbind.applications;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Set;
import jbind.cluster.Container;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real applications, with jbind off and then on by default, under Slurm 24.11. */
class UnderSlurmTest {
  private static final Container CLUSTER = Container.shared();
  private static final String LAUNCHERS =
      """
      INPUTS=/checkout/container/applications
      ONE_TASK='srun -N1 -n1 -c2'
      TWO_RANKS='srun --mpi=pmix -N1 -n2'
      HYDRA='salloc -Q -N2 -n4 mpiexec.hydra -localhost 127.0.0.1'
      """;

  @BeforeAll
  static void startSlurm() {
    CLUSTER.useSlurm(Slurm.DEFAULT);
    assumeTrue(Integer.parseInt(CLUSTER.user("nproc").text()) > 1, "Needs two CPUs");
    CLUSTER.user("/checkout/container/applications/water . 2.2 20").ok();
  }

  @Test
  void torchrunsVirtualWorkersGetCoresOfTheirOwn() {
    Script.assumePyTorch();
    Probes workers =
        Probes.run(
                CLUSTER,
                LAUNCHERS
                    + Script.SETTINGS
                    + "$ONE_TASK $TORCHRUN --virtual-local-rank --no-python jbind-exec probe")
            .expectBound();
    assertEquals(2, Set.copyOf(workers.values("cpus")).size(), workers.result()::toString);
    assertEquals(Set.of("0", "1"), Set.copyOf(workers.values("CUDA_VISIBLE_DEVICES")));
  }

  @ParameterizedTest
  @EnumSource
  void anUnchangedScriptRunsNoWorse(Script script) {
    script.assertNoWorseWithJbind(text -> CLUSTER.user(LAUNCHERS + Script.SETTINGS + text));
  }
}
