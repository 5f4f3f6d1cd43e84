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
  void cpuBindVerboseIsNoBinding() {
    Probes.run(GUEST, "srun -n4 -c4 --cpu-bind=verbose probe")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14");
  }

  @Test
  void anExplicitMemoryBindingStaysWhileCpusAreBound() {
    Probes.run(GUEST, "srun -n4 -c4 --mem-bind=map_mem:3,2,1,0 --jbind=mem:bind probe")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14")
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
        .expect("cpus", "0,2", "4,6", "8,10", "12,14")
        .expectAll("OMP_NUM_THREADS", "2");
  }

  @Test
  void jbindRunSplitsATasksCores() {
    Probes.run(GUEST, "srun -n1 -c16 jbind run -n 2 -- sh -c 'probe $JBIND_RANK'")
        .labelled("1")
        .expect("cpus", "8,10,12,14")
        .expect("OMP_NUM_THREADS", "4");
  }
}
