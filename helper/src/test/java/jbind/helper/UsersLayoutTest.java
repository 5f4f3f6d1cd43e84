package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import org.junit.jupiter.api.Test;

/** What the user told the scheduler holds. Core k has CPUs 2k and 2k + 1, as in the guest. */
class UsersLayoutTest {
  private static final Node NODE = Topologies.named("package:2 numa:2 core:2 pu:2");
  private static final String SLURMS_OWN = "0-3 8-11 4-7 12-15";

  private static Launch srun(String masks, String... records) {
    List<String> request = new ArrayList<>(List.of("launcher=slurm", "ranks=4"));
    request.addAll(List.of(records));
    for (String mask : masks.isEmpty() ? new String[0] : masks.split(" ", -1)) {
      request.addAll(List.of("task=", "mask=" + mask));
    }
    return Launch.on(NODE, "", request.toArray(String[]::new));
  }

  @Test
  void eachTaskGetsItsCpusPerTask() {
    Launch step = srun("", "cpus-per-task=4");
    assertEquals("0-3 4-7 8-11 12-15", step.all("cpus"));
    assertEquals("4 4 4 4", step.variable("OMP_NUM_THREADS"));
    assertEquals("0-2 3-5 6-8 9-11", srun("", "cpus-per-task=3", "cpus=0-11").all("cpus"));
    assertEquals("3 3 3 3", srun("", "cpus-per-task=3").variable("OMP_NUM_THREADS"));
    assertEquals("0,2 4,6 8,10 12,14", srun("", "cpus-per-task=4", "options=smt:1").all("cpus"));
    assertEquals(
        "0,2 4,6 8,10 12,14",
        srun("", "cpus-per-task=2", "env=SLURM_HINT=nomultithread").all("cpus"));
  }

  @Test
  void anExplicitDistributionStays() {
    String cyclic = "env=SLURM_DISTRIBUTION=block:cyclic";
    assertEquals(SLURMS_OWN, srun(SLURMS_OWN, cyclic, "cpus-per-task=4").all("cpus"));
    assertEquals("0,2 8,10 4,6 12,14", srun(SLURMS_OWN, cyclic, "options=smt:1").all("cpus"));
    assertEquals("0,2 8,10 4,6 12,14", srun("0-15 0-15 0-15 0-15", cyclic).all("cpus"));
    assertEquals("2 10 6 14", srun(SLURMS_OWN, cyclic, "options=reserve:1/numa").all("cpus"));
  }

  @Test
  void tasksStayBesideTheMemoryThatTheUserChose() {
    String chosen = "env=SLURM_MEM_BIND=quiet,";
    assertEquals(SLURMS_OWN, srun(SLURMS_OWN, chosen + "map_mem:0,2,1,3").all("cpus"));
    assertEquals(SLURMS_OWN, srun(SLURMS_OWN, chosen + "mask_mem:0x3,0xc").all("cpus"));
    Launch inJbindsOrder = srun(SLURMS_OWN, chosen + "map_mem:0,1,2,3", "options=mem:interleave");
    assertEquals("0,2 4,6 8,10 12,14", inJbindsOrder.all("cpus") + inJbindsOrder.all("memory"));
    assertTrue(inJbindsOrder.all("say-first").contains("ignoring mem:interleave"));
  }

  @Test
  void besideACpuBindingWhatCanApplyDoesAndTheRestIsNamed() {
    Launch step = srun(SLURMS_OWN, "cpu-bind=cores", "options=mem:bind,smt:1,reserve:1/l3");
    assertEquals(SLURMS_OWN, step.all("cpus"));
    assertEquals("bind:0 bind:2 bind:1 bind:3", step.all("memory"));
    assertEquals("", step.variable("OMP_NUM_THREADS") + step.all("unset"));
    assertTrue(step.all("say-first").startsWith("warning: ignoring smt:1, reserve:1/l3: "));
    Launch nothingLeft = srun(SLURMS_OWN, "cpu-bind=cores", "options=smt:1");
    assertEquals("", nothingLeft.all("rank"));
    assertTrue(nothingLeft.all("say-first").startsWith("warning: ignoring smt:1: "));
  }

  @Test
  void whereTheLauncherChoseTheCpusOnlyGpusAreSharedOut() {
    Launch ranks = Launch.on("h100", "ranks=2", "chosen-cpus=", "env=JBIND=mem:bind");
    assertEquals("0,1,2,3 4,5,6,7", ranks.variable("CUDA_VISIBLE_DEVICES"));
    assertEquals(
        "",
        ranks.all("cpus")
            + ranks.all("memory")
            + ranks.variable("JBIND_ACTIVE")
            + ranks.variable("OMP_NUM_THREADS"));
    assertTrue(ranks.all("say-first").contains("ignoring mem:bind"));
  }
}
