package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.topology.read.Topologies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The node has 128 cores; core k has CPUs k and k + 128. */
class LoneTaskTest {
  private static final String SLURM = "launcher=slurm";
  private static final String THREADS = "OMP_NUM_THREADS";

  @ParameterizedTest
  @ValueSource(strings = {"", "verbose", "threads:off", "gpu:off,nic:off,mem:local,omp:off"})
  void itKeepsAllThatItHasWhateverTheSitesDefaults(String options) {
    Launch task =
        Launch.on(
            Topologies.named("cpu"),
            "on,smt:1,threads:2,omp:pin,mem:bind,reserve:1/l3",
            SLURM,
            "env=JBIND=" + options,
            "task=0",
            "mask=0-3,128-131");
    assertEquals("0-3,128-131", task.all("cpus"));
    assertEquals("1 8", task.variable("JBIND_ACTIVE") + " " + task.variable("JBIND_THREADS"));
    assertEquals("", task.all("memory") + task.all("unset"));
    assertEquals(
        List.of(), task.reply().stream().filter(line -> line.matches("set=(?!JBIND_).*")).toList());
    assertEquals(options.equals("verbose"), task.all("say-first").contains("alone on its node"));
  }

  @Test
  void itsGpusAreDescribedAndLeftAlone() {
    Launch task = Launch.on("mi300a", "env=CUDA_VISIBLE_DEVICES=2,3");
    assertEquals("2,3", task.variable("JBIND_GPUS"));
    assertEquals("", task.variable("ROCR_VISIBLE_DEVICES") + task.all("unset"));
    assertEquals("", Launch.on("h100", "env=CUDA_VISIBLE_DEVICES=MIG-1").all("say-first"));
  }

  @Test
  void itLosesOnlyWhatAnOuterJbindSet() {
    String threads = "env=" + THREADS + "=3";
    assertEquals("3", Launch.on("cpu", threads).variable("JBIND_THREADS"));
    assertEquals("", Launch.on("cpu", threads).all("unset"));
    assertEquals(
        THREADS, Launch.on("cpu", threads, "env=JBIND_EXPORTED=" + THREADS + "=3").all("unset"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "options=",
        "options=1",
        "env=JBIND=on",
        "options=smt:1",
        "options=omp:pin,v",
        "options=mem:bind",
        "env=JBIND_RESTRICT=0-255"
      })
  void askingShapesIt(String request) {
    Launch task = Launch.on("cpu", SLURM, "cores=0-3", "cpus-per-task=8", request);
    assertEquals("0-3 4", task.all("cpus") + " " + task.variable(THREADS));
  }

  @Test
  void aLastNodeWithOneTaskGetsTheThreadsOfTheRest() {
    String counts = "env=SLURM_JOB_CPUS_PER_NODE=";
    assertEquals(
        "32", Launch.on("cpu", SLURM, "elsewhere=4", counts + "256(x3)").variable(THREADS));
    assertEquals(
        "2",
        Launch.on("cpu", SLURM, "elsewhere=4", "cores=0-1", counts + "16(x2),4").variable(THREADS));
    assertEquals(
        "4",
        Launch.on("cpu", SLURM, "elsewhere=4", "cores=0-1", "cpus-per-task=4").variable(THREADS));
    assertEquals("128", Launch.shaped("cpu", SLURM, "elsewhere=4").variable(THREADS));
  }

  @Test
  void anSrunInsideItIsNotHeldToItsMask() {
    String inherited = "cpu-bind=quiet,mask_cpu:0x000F";
    assertEquals(
        "0-1 2-3",
        Launch.on("cpu", SLURM, "ranks=2", "cores=0-3", inherited, "env=JBIND_CPUS=0-3")
            .all("cpus"));
    assertEquals(
        "", Launch.on("cpu", SLURM, "ranks=2", inherited, "env=JBIND_CPUS=0-7").all("cpus"));
  }

  @Test
  void aFluxAllocationHandsDownNoMoreThanWasAsked() {
    String brokers = "launcher=flux-brokers";
    assertEquals(
        "JBIND=verbose:1", Launch.on("cpu", brokers, "options=v", "env=JBIND=off").all("set"));
    assertTrue(Launch.on("cpu", brokers, "options=").all("set").endsWith("=on"));
  }
}
