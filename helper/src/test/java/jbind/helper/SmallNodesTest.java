package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.testing.Shell;
import jbind.topology.Node;
import jbind.topology.Snapshot;
import jbind.topology.read.Topologies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up nodes, each with one trait of a real machine that misleads a planner. */
class SmallNodesTest {
  private static Node node(String name) {
    return Topologies.file(
        Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/nodes/" + name + ".xml"));
  }

  private static Launch launch(String name, String... records) {
    return Launch.on(node(name), "", records);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          efa-hidden-by-management-port | 2 | on       | NICS | rdmap0s0 rdmap1s0
          nvswitch-management-ports     | 2 | on       | NICS | mlx5_0 mlx5_1
          nvswitch-management-ports     | 2 | nics:mlx*| NICS | mlx5_0 mlx5_1
          roce-rails-beside-one-ib-card | 2 | on       | NICS | mlx5_0 mlx5_1
          roce-rails-beside-one-ib-card | 2 | nics:mlx5_2 | NICS | mlx5_2 mlx5_2
          slow-nic-dealt-out            | 2 | gpu:off  | NICS | mlx5_0 mlx5_0
          slow-nic-dealt-out            | 2 | gpu:off,nics:mlx5_0/mlx5_1 | NICS | mlx5_0 mlx5_1
          virtual-functions             | 4 | on       | NICS | mlx5_0 mlx5_0 mlx5_1 mlx5_1
          ethernet-mode-card            | 2 | on       | NICS | mlx4_1 mlx4_1
          dpu-beside-rails              | 2 | nics:mlx5_0/mlx5_1 | NICS | mlx5_0 mlx5_1
          dpu-beside-rails              | 2 | NICS : MLX5_[01] | NICS | mlx5_0 mlx5_1
          nvlink-pairs                  | 2 | on       | GPUS | 0,2 1,3
          nvlink-pairs                  | 2 | links:0  | GPUS | 0,1 2,3
          display-gpu                   | 2 | on       | GPUS | 0 2
          amd-integrated-gpu            | 2 | on       | GPUS | 0 0
          mixed-vendors                 | 2 | on       | GPUS | 0 0
          numa-across-packages          | 2 | on       | MEMS | 0-1 0-1
          half-the-node-idle            | 2 | gpu_optim:0 | CPUS | 0-3 4-7
          assistant-cores               | 4 | on       | CPUS | 12-23 24-35 36-47 48-59
          assistant-cores               | 2 | on       | CPUS | 12-35 36-59
          assistant-cores               | 1 | on       | CPUS | 12-59
          """)
  void ranksGetTheRightShareQuietly(
      String name, int ranks, String options, String share, String expected) {
    Launch launch = launch(name, "ranks=" + ranks, "options=" + options);
    assertEquals(expected, launch.variable("JBIND_" + share));
    assertEquals("", launch.all("say-first"));
    assertEquals(node(name), Snapshot.read(Snapshot.write(node(name))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          numa-across-packages | mem:bind    | true  | NUMA nodes 0-1 claim the same CPUs
          numa-across-packages | on          | false | NUMA nodes 0-1 claim the same CPUs
          half-the-node-idle   | on          | true  | 4 of 8 cores stay idle, to keep the ranks beside their GPUs; gpu_optim:0 uses them
          half-the-node-idle   | gpu_optim:1 | false | 4 of 8 cores stay idle
          half-the-node-idle   | threads:2   | false | 4 of 8 cores stay idle
          assistant-cores      | greedy:0    | false | 26 of 50 cores stay idle, to keep the ranks in one NUMA domain each; greedy:1 uses them
          mixed-vendors        | gpu:on      | true  | the AMD GPU rsmi0 at 0000:13:00.0 is left out
          mixed-vendors        | on          | false | the AMD GPU rsmi0 at 0000:13:00.0 is left out
          dpu-beside-rails     | nics:ib*    | true  | nics:ib* matches no usable NIC; this node has mlx5_0,
          display-gpu          | nics:ib*    | false | nics:ib* matches no usable NIC; this node has none
          """)
  void aWarningNeedsVerboseUnlessTheUserCanActOnIt(
      String name, String options, boolean always, String text) {
    String quiet = launch(name, "ranks=2", "options=" + options).all("say-first");
    String verbose = launch(name, "ranks=2", "options=v," + options).all("say-first");
    assertEquals(always, quiet.contains("warning: " + text), quiet);
    assertTrue(verbose.contains("warning: " + text), verbose);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nvswitch-management-ports | NIC mlx5_3 is left out: it reaches only the NVSwitches
          slow-nic-dealt-out        | NIC mlx5_1 is left out: it can carry 63 Gb/s, and another 504
          virtual-functions         | NIC mlx5_2 is left out: it is a virtual function of mlx5_0
          ethernet-mode-card        | NIC mlx4_0 is left out: it is on Ethernet
          ethernet-mode-card        | NIC mlx4_2 is left out: it is down
          display-gpu               | GPU 1 is left out: it is a display card
          """)
  void verboseSaysWhatIsLeftOut(String name, String line) {
    String said = launch(name, "ranks=2", "options=v:2").all("say-node");
    assertTrue(said.contains(line), said);
  }

  @Test
  void theNicFollowsARemoteGpu() {
    Launch launch =
        launch("nic-follows-remote-gpu", "options=on", "cpus=0-1", "env=CUDA_VISIBLE_DEVICES=1");
    assertEquals("mlx5_1", launch.variable("JBIND_NICS"));
  }

  @Test
  void aDisplayGpuThatWasGivenIsUsed() {
    for (String[] given :
        new String[][] {
          {"launcher=slurm", "env=SLURM_STEP_GPUS=0,1,2"},
          {"launcher=exec", "env=SLURM_JOB_GPUS=0,1,2"},
          {"launcher=exec", "env=CUDA_VISIBLE_DEVICES=0,1,2"}
        }) {
      assertEquals(
          "0 1 2", launch("display-gpu", "ranks=3", given[0], given[1]).variable("JBIND_GPUS"));
    }
    assertEquals(
        "0,2 2,0",
        launch("display-gpu", "ranks=2", "options=gpu:all").variable("CUDA_VISIBLE_DEVICES"));
  }

  @Test
  void assistantCoresAreUsedWhereTheOthersAreTooFew() {
    assertTrue(launch("assistant-cores", "ranks=48").all("cpus").startsWith("12 13 "));
    assertTrue(launch("assistant-cores", "ranks=50").all("cpus").startsWith("0 1 12 "));
    assertEquals("0-1,12", launch("assistant-cores", "options=on", "cpus=0-1,12").all("cpus"));
  }
}
