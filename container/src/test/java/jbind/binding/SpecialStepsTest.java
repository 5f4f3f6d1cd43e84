package jbind.binding;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.Test;

/** The batch, extern and interactive steps keep the whole allocation. */
class SpecialStepsTest {
  @Test
  void theyAreLeftAlone() {
    Guest guest = Guest.shared();
    guest.useSlurm(Slurm.DEFAULT.conf("PrologFlags=Contain"));
    Probes steps =
        Probes.run(
            guest,
            """
            sbatch -Q --wait -n16 --jbind=verbose -o job.out <<'END'
            #!/bin/sh
            probe batch
            extern=$(find /sys/fs/cgroup -path "*/job_$SLURM_JOB_ID/step_extern/*" -name cgroup.procs)
            for pid in $(cat $extern); do grep Cpus_allowed_list /proc/$pid/status; done >extern.out
            END
            cat job.out
            salloc -n16 --jbind=verbose srun --interactive probe interactive
            """);
    steps.labelled("batch").expect("cpus", "0-15");
    steps.labelled("interactive").expect("cpus", "0-15");
    steps.expectAll("JBIND_CPUS", UNSET).expectAll("OMP_NUM_THREADS", UNSET).expectNoMessages();
    assertEquals(List.of("0-15"), guest.user("cut -f2 extern.out | uniq").lines());
  }
}
