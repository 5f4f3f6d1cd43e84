package jbind.binding;

import static jbind.cluster.Probes.UNSET;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the user chose stays. */
class UsersChoiceTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @Test
  void anExplicitCpuBindingTurnsJbindOff() {
    Probes.run(GUEST, "srun -n2 -c8 --cpu-bind=map_cpu:15,1 probe")
        .expect("cpus", "15", "1")
        .expectAll("JBIND_ACTIVE", UNSET)
        .expectAll("OMP_NUM_THREADS", UNSET);
  }

  @Test
  void besideItWhatCanApplyDoesAndTheRestIsNamed() {
    Probes.run(GUEST, "srun -n4 -c4 --cpu-bind=cores --jbind=mem:bind,smt:1 probe")
        .expect("cpus", "0-3", "8-11", "4-7", "12-15")
        .expect("policy", "bind:0", "bind:2", "bind:1", "bind:3")
        .expectAll("OMP_NUM_THREADS", UNSET)
        .expectMessages("ignoring smt:1");
  }

  @Test
  void theOrderAndSizeThatTheUserGaveStay() {
    Probes steps =
        Probes.run(
                GUEST,
                """
            srun -n4 -c4 -m block:cyclic probe order
            srun -n4 -c4 --mem-bind=map_mem:0,2,1,3 probe memory
            srun -n4 -c2 --hint=nomultithread probe cores
            """)
            .expectBound();
    steps.labelled("order").expect("cpus", "0-3", "8-11", "4-7", "12-15");
    steps.labelled("memory").expect("cpus", "0-3", "8-11", "4-7", "12-15");
    steps.labelled("cores").expect("cpus", "0,2", "4,6", "8,10", "12,14");
  }

  @Test
  void cpuBindVerboseIsNoBinding() {
    Probes.run(GUEST, "srun -n4 -c4 --cpu-bind=verbose probe")
        .expect("cpus", "0-3", "4-7", "8-11", "12-15");
  }

  @Test
  void anExplicitMemoryBindingStaysWhileCpusAreBound() {
    Probes.run(GUEST, "srun -n4 -c4 --mem-bind=map_mem:3,2,1,0 --jbind=mem:bind probe")
        .expect("cpus", "0-3", "4-7", "8-11", "12-15")
        .expect("policy", "bind:3", "bind:2", "bind:1", "bind:0");
  }

  @Test
  void openMpValuesStayWithAWarningIfTheyOversubscribe() {
    Probes.run(GUEST, "OMP_NUM_THREADS=32 OMP_PLACES=sockets srun -n4 -c4 --jbind=omp:pin probe")
        .expectAll("JBIND_ACTIVE", "1")
        .expectAll("OMP_NUM_THREADS", "32")
        .expectAll("OMP_PLACES", "sockets")
        .expectMessages("OMP_NUM_THREADS");
  }

  @Test
  void aNestedStepIsPlannedAfresh() {
    Probes.run(GUEST, "srun -n1 -c16 srun --overlap -n4 -c4 probe")
        .expect("cpus", "0-3", "4-7", "8-11", "12-15")
        .expectAll("OMP_NUM_THREADS", "4");
  }

  @Test
  void jbindRunSplitsATasksCores() {
    Probes.run(GUEST, "srun -n1 -c16 jbind run -n 2 -- sh -c 'probe $JBIND_RANK'")
        .labelled("1")
        .expect("cpus", "8,10,12,14")
        .expect("OMP_NUM_THREADS", "4");
  }
}
