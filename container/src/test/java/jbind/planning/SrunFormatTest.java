package jbind.planning;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.Test;

/** Slurm alone carries out what {@code --format srun} prints. GPU i is beside domain 3 - i. */
class SrunFormatTest {
  @Test
  void tasksGetThePlansCpusMemoryAndGpus() {
    Guest guest = Guest.shared();
    guest.useSlurm(Slurm.DEFAULT.gpus().withoutPlugin());
    Probes probes =
        Probes.run(
            guest,
            """
            jbind plan --ranks 2,4,8,17 -o mem:bind --format srun >options
            salloc --exclusive --nodes 1 --gpus-per-node 4 bash -ec '
                label=0; while read -r line; do srun $line probe $((++label)) </dev/null; done <options'
            rm options
            """);
    probes.expectAll("JBIND_ACTIVE", Probes.UNSET);
    probes
        .labelled("1")
        .expect("cpus", "0,2,4,6", "8,10,12,14")
        .expect("policy", "bind:0-1", "bind:2-3")
        .expect("CUDA_VISIBLE_DEVICES", "2,3", "0,1")
        .expectAll("OMP_NUM_THREADS", "4");
    probes
        .labelled("2")
        .expect("cpus", "0,2", "4,6", "8,10", "12,14")
        .expect("policy", "bind:0", "bind:1", "bind:2", "bind:3")
        .expect("CUDA_VISIBLE_DEVICES", "3", "2", "1", "0");
    probes
        .labelled("3")
        .expect("cpus", "0", "2", "4", "6", "8", "10", "12", "14")
        .expect("CUDA_VISIBLE_DEVICES", "3", "3", "2", "2", "1", "1", "0", "0");
    assertEquals(17, probes.labelled("4").tasks().size());
    assertEquals(16, probes.labelled("4").values("cpus").stream().distinct().count());
  }
}
