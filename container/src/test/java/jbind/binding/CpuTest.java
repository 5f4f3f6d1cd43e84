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
        .expect("cpus", "0-3", "4-7", "8-11", "12-15")
        .expect("JBIND_CPUS", "0-3", "4-7", "8-11", "12-15")
        .expect("JBIND_RANK", "0", "1", "2", "3")
        .expect("JBIND_MEMS", "0", "1", "2", "3")
        .expectAll("JBIND_SIZE", "4")
        .expectAll("JBIND_ACTIVE", "1")
        .expectAll("JBIND_GPUS", "")
        .expectAll("JBIND_NICS", "")
        .expectAll("OMP_NUM_THREADS", "4")
        .expectAll("JBIND_THREADS", "4")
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
  void withoutCpusPerTaskARankUsesOneCpuOfEachCore() {
    Probes.run(GUEST, "salloc -Q --exclusive srun -n4 probe")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14")
        .expectAll("OMP_NUM_THREADS", "2");
  }

  @Test
  void aLoneTaskKeepsAllThatItHasUnlessItAsks() {
    Probes steps =
        Probes.run(
            GUEST, "srun -n1 -c16 --jbind=verbose probe kept; srun -n1 -c16 --jbind probe shaped");
    steps
        .labelled("kept")
        .expect("cpus", "0-15")
        .expect("OMP_NUM_THREADS", UNSET)
        .expect("JBIND_THREADS", "16")
        .expectBound();
    steps.labelled("shaped").expect("cpus", "0,2,4,6,8,10,12,14").expect("OMP_NUM_THREADS", "8");
    steps.expectMessages("alone on its node");
  }

  @Test
  void threadsKeepToACpuQuota() {
    Probes.of(
            GUEST.root(
                """
                cd /sys/fs/cgroup; [[ -e cgroup.controllers ]] || cd cpu
                mkdir -p quota/inner
                if [[ -e quota/cpu.max ]]; then echo 450000 100000 >quota/cpu.max; else echo 450000 >quota/cpu.cfs_quota_us; fi
                sh -c 'echo $$ >quota/inner/cgroup.procs; LOCAL_RANK=0 LOCAL_SIZE=2 jbind-exec probe'
                rmdir quota/inner quota
                """))
        .expect("cpus", "0,2,4,6")
        .expect("OMP_NUM_THREADS", "2");
  }

  @Test
  void moreRanksThanCoresUseTheHardwareThreads() {
    Probes step = Probes.run(GUEST, "srun -n16 probe").expectAll("OMP_NUM_THREADS", "1");
    assertEquals(16, Set.copyOf(step.values("cpus")).size(), step.result()::toString);
  }

  @Test
  void restrictNarrowsTheAllocation() {
    Probes.run(GUEST, "JBIND_RESTRICT=1,3 JBIND_RESTRICT_TYPE=mem srun -n2 -c8 probe")
        .expect("cpus", "4-7", "12-15");
  }

  @Test
  void dryRunExportsThePlanAndBindsNothing() {
    Probes.run(GUEST, "srun -n1 -c16 --jbind=on,dry-run probe")
        .expect("cpus", "0-15")
        .expect("JBIND_CPUS", "0,2,4,6,8,10,12,14")
        .expect("JBIND_ACTIVE", UNSET);
  }
}
