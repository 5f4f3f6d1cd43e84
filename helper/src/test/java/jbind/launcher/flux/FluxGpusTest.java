package jbind.launcher.flux;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.gpu.GpuLookup;
import jbind.gpu.VisibleGpus;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import jbind.variables.Inherited;
import org.junit.jupiter.api.Test;

/** Which GPUs Flux's ids are. Results read {@code PHYSICAL as NAME}. */
class FluxGpusTest {
  private static final Node NVIDIA = Topologies.named("h100");
  private static final List<Gpu> AMD = Topologies.named("mi250x").gpus();
  private static final List<Gpu> LIVE = NVIDIA.gpus().stream().map(FluxGpusTest::live).toList();
  private static final Inherited STALE =
      new Inherited(Map.of("ROCR_VISIBLE_DEVICES", "7", "HIP_VISIBLE_DEVICES", "0"));

  private static Gpu live(Gpu gpu) {
    int i = gpu.index();
    return new Gpu(
        i, gpu.vendor(), i, Gpu.NO_TILE, "GPU-" + i, "/dev/nvidia" + i, true, gpu.attachment());
  }

  private static String held(List<Gpu> all, List<String> devices, String rocr, int... ids) {
    VisibleGpus held = new FluxGpus(new GpuLookup(all, STALE, devices), rocr).held(IdSet.of(ids));
    return held.problem().isEmpty()
        ? held.gpus().stream()
            .map(gpu -> gpu.index() + " as " + held.names().get(gpu.index()))
            .toList()
            .toString()
        : "unknown";
  }

  @Test
  void idsAreTheVendorsWhateverTheSubmitterHadSet() {
    assertEquals("[2 as 2, 5 as 5]", held(AMD, List.of(), null, 2, 5));
    assertEquals("[2 as 2, 5 as 5]", held(NVIDIA.gpus(), List.of(), null, 2, 5));
    assertEquals("[]", held(AMD, List.of(), null));
  }

  @Test
  void insideASlurmJobIdsCountWhatItCanSee() {
    assertEquals("[6 as 6]", held(AMD, List.of(), "4,6", 1));
    assertEquals("[6 as 1]", held(LIVE, List.of("/dev/nvidia4", "/dev/nvidia6"), null, 1));
  }

  @Test
  void aTopologyThatLacksSomeGpusDoesNotShiftTheRest() {
    assertEquals("[4 as 4]", held(AMD.subList(2, 8), List.of(), null, 4));
    assertEquals("unknown", held(AMD.subList(2, 8), List.of(), null, 0));
  }

  @Test
  void neverGuesses() {
    assertEquals("unknown", held(AMD, List.of(), null, 8));
    assertEquals("unknown", held(List.of(), List.of(), null, 0));
  }

  @Test
  void theShellsTopologyIsEnoughWhereItNamesEveryGpuAndNoneIsHidden() {
    Node named = new Node(NVIDIA.cores(), NVIDIA.memories(), LIVE, List.of());
    ShellTopology shell = new ShellTopology(named, named.cpus());
    assertTrue(shell.identifies(IdSet.of(1), 8));
    assertTrue(shell.identifies(IdSet.EMPTY, 0));
    assertFalse(shell.identifies(IdSet.of(1), 2));
    assertFalse(new ShellTopology(NVIDIA, NVIDIA.cpus()).identifies(IdSet.of(1), 8));
  }
}
