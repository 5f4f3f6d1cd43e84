package jbind.binding;

import static jbind.cluster.Probes.UNSET;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/**
 * Ranks run beside their GPUs. The node's are found as on a real one; GPU i is beside domain 3 - i.
 */
class GpuTest {
  private static final Guest GUEST = Guest.shared();

  /** Another job holds one core and GPUs 0 and 1. */
  private static final String ON_GPUS_2_AND_3 =
      """
      salloc -n1 --gres=gpu:2 env -i PATH=$PATH \\
        salloc -n14 --gres=gpu:2 srun -n2 --jbind=greedy:0 probe
      """;

  @Nested
  class NodeWideNumbers {
    @BeforeAll
    static void startSlurm() {
      GUEST.useSlurm(Slurm.DEFAULT.gpus());
    }

    @Test
    void eachRankGetsTheGpuOfItsDomain() {
      Probes.run(GUEST, "srun -n4 -c4 --gres=gpu:4 --jbind=verbose:2 probe")
          .expect("cpus", "0-3", "4-7", "8-11", "12-15")
          .expect("CUDA_VISIBLE_DEVICES", "3", "2", "1", "0")
          .expect("JBIND_GPUS", "3", "2", "1", "0")
          .expectAll("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
          .expectMessages("^jbind: task 0 nths 4 gpus 3 cpus 0-3\\b");
    }

    @Test
    void severalGpusAreListedOneByOne() {
      Probes.run(GUEST, "srun -n1 -c16 --gres=gpu:4 --jbind probe")
          .expect("CUDA_VISIBLE_DEVICES", "0,1,2,3");
    }

    @Test
    void gpuOffLeavesSlurmsVariable() {
      Probes.run(GUEST, "srun -n4 -c4 --gres=gpu:4 --jbind=gpu:off probe")
          .expect("cpus", "0-3", "4-7", "8-11", "12-15")
          .expectAll("CUDA_VISIBLE_DEVICES", "0,1,2,3")
          .expectAll("CUDA_DEVICE_ORDER", UNSET);
    }

    @Test
    void aJobWithoutGpusIsGivenNone() {
      Probes.run(GUEST, "srun -n4 -c4 probe")
          .expectAll("JBIND_GPUS", "")
          .expectAll("CUDA_VISIBLE_DEVICES", UNSET);
    }

    @Test
    void cpusFollowGpusPerTask() {
      Probes.run(GUEST, "srun -n4 -c4 --gpus-per-task=1 probe")
          .expect("CUDA_VISIBLE_DEVICES", "0", "1", "2", "3")
          .expect("cpus", "12-15", "8-11", "4-7", "0-3");
    }

    @Test
    void cpusFollowGpuBind() {
      Probes.run(GUEST, "srun -n4 -c4 --gres=gpu:4 --gpu-bind=map_gpu:1,3,0,2 probe")
          .expect("CUDA_VISIBLE_DEVICES", "1", "3", "0", "2")
          .expect("cpus", "8-11", "0-3", "12-15", "4-7");
    }

    @Test
    void aJobUsesOnlyItsOwnGpus() {
      Probes.run(GUEST, ON_GPUS_2_AND_3)
          .expectBound()
          .expect("JBIND_MEMS", "0", "1")
          .expect("CUDA_VISIBLE_DEVICES", "3", "2");
    }

    @Test
    void aFarGpuIsUsedWithAWarning() {
      Probes.run(GUEST, "JBIND_RESTRICT=0-1 srun -n1 -c16 --gres=gpu:1 probe")
          .expect("cpus", "0")
          .expect("CUDA_VISIBLE_DEVICES", "0")
          .expectMessages("warning.*GPU");
    }

    @Test
    void aTopologyFileReplacesDiscovery() {
      Probes.run(
              GUEST,
              """
              lstopo-no-graphics --of xml | sed 's/\\[10de:20b0/[1002:740c/; s/0000:21:/0000:a1:/' >amd.xml
              JBIND_TOPOFILE=$PWD/amd.xml srun -n4 -c4 --gres=gpu:4 probe
              """)
          .expect("cpus", "0-3", "4-7", "8-11", "12-15")
          .expect("ROCR_VISIBLE_DEVICES", "2", "1", "0", "3")
          .expectAll("CUDA_VISIBLE_DEVICES", UNSET);
    }
  }

  @Nested
  class RenumberedByACgroup {
    @BeforeAll
    static void startSlurm() {
      GUEST.useSlurm(Slurm.DEFAULT.gpus().cgroup("ConstrainDevices=yes"));
    }

    @Test
    void localityIsThePhysicalGpusAndTheVariableIsRenumbered() {
      Probes.run(GUEST, ON_GPUS_2_AND_3)
          .expectAll("devices", "2,3")
          .expectBound()
          .expect("JBIND_MEMS", "0", "1")
          .expect("JBIND_GPUS", "3", "2")
          .expect("CUDA_VISIBLE_DEVICES", "1", "0");
    }

    @Test
    void cpusFollowTheOneGpuThatATaskCanOpen() {
      Probes.run(GUEST, "srun -n4 -c4 --gpus-per-task=1 probe")
          .expect("devices", "0", "1", "2", "3")
          .expect("cpus", "12-15", "8-11", "4-7", "0-3")
          .expect("JBIND_GPUS", "0", "1", "2", "3")
          .expectAll("CUDA_VISIBLE_DEVICES", "0");
    }
  }
}
