package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class SlurmLaunchTest {
  private static final String SLURM = "launcher=slurm";
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";

  @Test
  void abstractCoresAreTranslated() {
    assertEquals("2 4", Launch.on("hybrid", SLURM, "ranks=2", "cores=1-2").all("cpus"));
    assertEquals("127,255", Launch.on("cpu", SLURM, "cores=254-255", "options=smt:2").all("cpus"));
  }

  @Test
  void aCpusetThatHoldsOnlyTheStepIsBelieved() {
    assertEquals("2-3", Launch.shaped("cpu", SLURM, "cores=4-7", "cpus=2-3,130-131").all("cpus"));
  }

  @Test
  void theUsersOwnBindingsStay() {
    assertEquals(List.of(), Launch.on("cpu", SLURM, "cpu-bind=quiet,cores").reply());
    assertEquals("0", Launch.shaped("cpu", SLURM, "cores=0", "cpu-bind=verbose").all("cpus"));
    assertEquals(
        "",
        Launch.on("cpu", SLURM, "options=mem:bind", "env=SLURM_MEM_BIND=quiet,map_mem:1")
            .all("memory"));
    assertEquals(
        "bind:1",
        Launch.shaped("cpu", SLURM, "cores=16", "env=SLURM_MEM_BIND=quiet,local").all("memory"));
    assertEquals(
        "0",
        Launch.on(
                "cpu",
                SLURM,
                "cores=0",
                "cpu-bind=quiet,threads",
                "env=SLURM_THREADS_PER_CORE=1",
                "options=threads:2")
            .all("cpus"));
  }

  @Test
  void aStepLeftAloneLosesWhatAnOuterRankWasTold() {
    assertEquals(
        "JBIND_RANK JBIND_SIZE JBIND_CPUS JBIND_THREADS JBIND_GPUS JBIND_NICS JBIND_MEMS OMP_NUM_THREADS",
        Launch.on(
                "cpu",
                SLURM,
                "cpu-bind=none",
                "env=JBIND_GPUS=",
                "env=OMP_NUM_THREADS=8",
                "env=JBIND_EXPORTED=OMP_NUM_THREADS=8")
            .all("unset"));
  }

  @Test
  void verboseSaysHowToGetTheRestOfTheJob() {
    assertTrue(
        Launch.on("cpu", SLURM, "cores=0-1", "job-cores=0-127", "options=v")
            .all("say-first")
            .contains("2 of the job's 128 cores"));
  }

  @Test
  void renumberedGpusKeepTheirLocalityAndTheirNames() {
    Launch launch =
        Launch.on(
            "mi250x",
            SLURM,
            "ranks=2",
            "cores=16-31",
            "env=SLURM_STEP_GPUS=2,3",
            "env=ROCR_VISIBLE_DEVICES=0,1");
    assertEquals("16-23 24-31", launch.all("cpus"));
    assertEquals(
        "2 3 0 1", launch.variable("JBIND_GPUS") + " " + launch.variable("ROCR_VISIBLE_DEVICES"));
  }

  @Test
  void aCardFromSlurmIsAllItsTiles() {
    Launch launch =
        Launch.on("intel-max", SLURM, "ranks=2", "env=SLURM_STEP_GPUS=4", "env=ZE_AFFINITY_MASK=0");
    assertEquals(
        "8 9 0 1", launch.variable("JBIND_GPUS") + " " + launch.variable("ZE_AFFINITY_MASK"));
  }

  @Test
  void withoutGresGpusTakeTheWholeNodeAndAnOption() {
    assertEquals("", Launch.on("h100", SLURM).variable(CUDA));
    assertEquals("", Launch.on("h100", SLURM, "cores=0-3", "options=gpu:on").variable(CUDA));
    assertEquals("0,1,2,3,4,5,6,7", Launch.on("h100", SLURM, "options=gpu:on").variable(CUDA));
  }

  @Test
  void perTaskGpusAreToldByTheirDeviceFiles() {
    Launch launch =
        Launch.on(
            Launch.live("h100", true),
            "",
            SLURM,
            "ranks=2",
            "step-gpus=0,7",
            "gpus-per-rank=",
            "task=0",
            "env=SLURM_STEP_GPUS=0",
            "env=" + CUDA + "=0",
            "device=/dev/nvidia0",
            "task=1",
            "env=SLURM_STEP_GPUS=0",
            "env=" + CUDA + "=0",
            "device=/dev/nvidia7");
    assertEquals("56-111 0-55", launch.all("cpus"));
    assertEquals("7 0 0 0", launch.variable("JBIND_GPUS") + " " + launch.variable(CUDA));
  }

  @Test
  void perTaskGpusThatAllLookAlikeAreNotGuessed() {
    Launch launch =
        Launch.on(
            "h100",
            SLURM,
            "ranks=2",
            "step-gpus=0,7",
            "gpus-per-rank=",
            "task=0",
            "env=SLURM_STEP_GPUS=0",
            "env=" + CUDA + "=0",
            "task=1",
            "env=SLURM_STEP_GPUS=0",
            "env=" + CUDA + "=0");
    assertEquals("", launch.variable(CUDA));
    assertTrue(launch.all("say-first").contains("cannot tell which GPU Slurm gave each task"));
  }

  @Test
  void withoutThePluginAStepIsItsCpusetOrElseItsTasksMasks() {
    String srun = "launcher=srun";
    assertEquals("4-5", Launch.on("cpu", srun, "cpus=4-5", "env=SLURM_CPUS_ON_NODE=2").all("cpus"));
    assertEquals(
        "4-5",
        Launch.on(
                "cpu",
                srun,
                "env=SLURM_CPUS_ON_NODE=2",
                "env=SLURM_CPU_BIND_TYPE=mask_cpu:",
                "env=SLURM_CPU_BIND_LIST=0x10,0x20")
            .all("cpus"));
    assertTrue(
        Launch.on("cpu", srun, "env=SLURM_CPUS_ON_NODE=2")
            .all("say-first")
            .contains("not binding"));
  }
}
