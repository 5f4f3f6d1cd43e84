package jbind.binding;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Set;
import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A step that has the whole node: each rank's CPUs, its variables, and the printed map. */
class CpuTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @Test
  void eachRankGetsADomainAndItsVariables() {
    Probes.run(GUEST, "srun -n4 -c4 probe")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14")
        .expect("JBIND_CPUS", "0,2", "4,6", "8,10", "12,14")
        .expect("JBIND_RANK", "0", "1", "2", "3")
        .expect("JBIND_MEMS", "0", "1", "2", "3")
        .expectAll("JBIND_SIZE", "4")
        .expectAll("JBIND_ACTIVE", "1")
        .expectAll("JBIND_GPUS", "")
        .expectAll("JBIND_NICS", "")
        .expectAll("OMP_NUM_THREADS", "2")
        .expectAll("OMP_PLACES", UNSET)
        .expectAll("OMP_PROC_BIND", UNSET)
        .expectAll("policy", "default")
        .expectNoMessages();
  }

  @Test
  void verbosePrintsTheMapThatTheKernelReports() {
    Probes.run(GUEST, "srun -n4 -c4 --jbind=verbose,smt:2,omp:pin probe")
        .expect("cpus", "0-3", "4-7", "8-11", "12-15")
        .expectAll("OMP_NUM_THREADS", "4")
        .expectMessages(
            "^jbind: task 0 nths 4 gpus +cpus 0-3\\b",
            "^jbind: task 1 nths 4 gpus +cpus 4-7\\b",
            "^jbind: task 2 nths 4 gpus +cpus 8-11\\b",
            "^jbind: task 3 nths 4 gpus +cpus 12-15\\b")
        .values("OMP_PLACES")
        .forEach(places -> assertNotEquals(UNSET, places));
  }

  @Test
  void slurmsDistributionDoesNotChangeTheMap() {
    Probes.run(GUEST, "srun -n4 -c4 --distribution=cyclic:fcyclic probe")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14");
  }

  @Test
  void moreRanksThanCoresUseTheHardwareThreads() {
    Probes step = Probes.run(GUEST, "srun -n16 probe").expectAll("OMP_NUM_THREADS", "1");
    assertEquals(16, Set.copyOf(step.values("cpus")).size(), step.result()::toString);
  }

  @Test
  void restrictNarrowsTheAllocation() {
    Probes.run(GUEST, "JBIND_RESTRICT=1,3 JBIND_RESTRICT_TYPE=mem srun -n2 -c8 probe")
        .expect("cpus", "4,6", "12,14");
  }

  @Test
  void dryRunExportsThePlanAndBindsNothing() {
    Probes.run(GUEST, "srun -n1 -c16 --jbind=dry-run probe")
        .expect("cpus", "0-15")
        .expect("JBIND_CPUS", "0,2,4,6,8,10,12,14")
        .expect("JBIND_ACTIVE", UNSET);
  }
}
