package jbind.binding;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import jbind.cluster.Container;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jobs over two nodes, under Slurm 24.11. Both nodes have this machine's CPUs, whatever those are.
 */
class MultiNodeTest {
  private static final Container CLUSTER = Container.shared();

  @BeforeAll
  static void startSlurm() {
    CLUSTER.useSlurm(Slurm.DEFAULT);
    assumeTrue(Integer.parseInt(CLUSTER.user("nproc").text()) > 1, "Needs two CPUs");
  }

  @Test
  void eachNodeIsPlannedByItself() {
    Probes step =
        Probes.run(CLUSTER, "salloc -N2 --exclusive srun -n3 --distribution=block probe")
            .expect("SLURMD_NODENAME", "n1", "n1", "n2")
            .expect("JBIND_RANK", "0", "1", "0")
            .expect("JBIND_SIZE", "2", "2", "1")
            .expectBound();
    step.expectAll("OMP_NUM_THREADS", step.values("JBIND_THREADS").get(0));
    assertNotEquals(step.values("cpus").get(0), step.values("cpus").get(1));
  }

  @Test
  void cyclicRanksAreBoundByTheirPlaceOnTheNode() {
    Probes step =
        Probes.run(CLUSTER, "salloc -N2 --exclusive srun -n4 --distribution=cyclic probe")
            .expect("SLURMD_NODENAME", "n1", "n2", "n1", "n2")
            .expect("JBIND_RANK", "0", "0", "1", "1")
            .expectBound();
    List<String> cpus = step.values("cpus");
    step.expect("cpus", cpus.get(0), cpus.get(0), cpus.get(2), cpus.get(2));
    assertNotEquals(cpus.get(0), cpus.get(2));
  }

  @Test
  void eachComponentOfAHeterogeneousJobHasItsOwnPlan() {
    Probes.run(CLUSTER, "srun -w n1 -n1 -c2 probe : -w n2 -n2 -c1 probe")
        .expect("JBIND_RANK", "0", "0", "1")
        .expect("JBIND_SIZE", "1", "2", "2")
        .expectBound();
  }

  @ParameterizedTest
  @CsvSource({"verbose, 2", "verbose:2, 4"})
  void verbosePrintsTheFirstNodeOrAll(String option, long lines) {
    Probes step = Probes.run(CLUSTER, "srun -N2 --ntasks-per-node=2 --jbind=" + option + " probe");
    assertEquals(
        lines,
        step.messages().stream().filter(line -> line.startsWith("jbind: task ")).count(),
        step.result()::toString);
  }

  @Test
  void stepsInheritFromSbatch() {
    Probes job =
        Probes.run(
            CLUSTER,
            "sbatch -Q --wait -N2 -o job.out --jbind=threads:1,mem:bind --wrap 'probe batch; srun probe step'; cat job.out");
    job.labelled("batch").expect("JBIND_ACTIVE", UNSET);
    job.labelled("step").expect("OMP_NUM_THREADS", "1", "1").expectBound();
    job.labelled("step")
        .values("policy")
        .forEach(policy -> assertTrue(policy.startsWith("bind:"), policy));
  }

  @Test
  void anExplicitBindingStays() {
    Probes.run(CLUSTER, "srun -N2 --cpu-bind=none probe").expect("JBIND_ACTIVE", UNSET, UNSET);
  }

  @Test
  void badInputStartsNoTaskAndDrainsNoNode() {
    for (String command :
        List.of("srun -N2 --jbind=verbos probe", "JBIND_RESTRICT=8000 srun -N2 probe")) {
      Result result = CLUSTER.user(command);
      assertNotEquals(0, result.status(), result::toString);
      assertEquals("", result.stdout());
      assertTrue(result.stderr().contains("jbind: "), result::toString);
    }
    assertEquals("none", CLUSTER.user("sinfo -h -o %E").text());
  }
}
