package jbind.account;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Consumer;
import jbind.render.ProfileFormats;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counters and GPUs, from made-up samples. */
class HardwareTest {
  private static Launch counted(Consumer<Launch.Second> behaviour) {
    return new Launch(1, 2, behaviour).with(0, "counters", "counted");
  }

  private static Launch withSockets(Launch launch) {
    return launch
        .with(0, "sockets_ns", 10_000_000_000L)
        .with(0, "microjoules", 2_000_000_000L)
        .with(0, "socket_bytes", "0 150000000000 1 5000000000 ");
  }

  private static String summary(Launch launch) {
    return String.join("\n", ProfileFormats.lines(launch.profile()));
  }

  private static List<String> causes(Launch launch) {
    return launch.profile().account().causes().stream().map(Cause::name).toList();
  }

  @Test
  void whatARankCountsWhileItSpinsInMpiIsLeftOut() {
    Hardware hardware =
        counted(second -> second.mpi = 0.75 * second.rank).profile().account().hardware();
    assertEquals(20 * 3e9, (double) hardware.instructions(), 1e4);
    assertEquals(1.5, hardware.instructionsPerCycle());
    assertEquals(2, hardware.clockGhz());
  }

  @Test
  void whereEveryIntervalHasWaitsOnlyTheProbesTellOfTheWork() {
    Launch launch = counted(second -> second.mpi = 0.4);
    assertNull(launch.profile().account().hardware().instructionsPerCycle());
    launch
        .with(0, "probed_ns", 10_000_000)
        .with(0, "probed_instructions", 30_000_000)
        .with(0, "probed_cycles", 20_000_000);
    assertEquals(1.5, launch.profile().account().hardware().instructionsPerCycle());
  }

  @ParameterizedTest
  @CsvSource({
    "0.4, 0.03, false, true",
    "0.4, 0.001, false, false",
    "0.4, 0, true, true",
    "2, 0.03, true, false"
  })
  void memoryBoundNeedsALowIpcAndASignOfMemory(
      double ipc, double misses, boolean traffic, boolean bound) {
    Launch launch =
        counted(
            second -> {
              second.ipc = ipc;
              second.missesPerInstruction = misses;
            });
    assertEquals(
        bound ? List.of("memory-bound") : List.of(),
        causes(traffic ? withSockets(launch) : launch));
  }

  @Test
  void theSummaryHasEachFigureThatIsKnown() {
    String summary =
        summary(
            withSockets(counted(second -> second.missesPerInstruction = 0)).withGpus(0.95, 0.99));
    assertTrue(
        summary.contains(
            """
            useful work ran at 1.50 instructions per cycle and 2.00 GHz
            memory traffic: 15 GB/s on socket 0, 0.5 GB/s on socket 1
            GPU 0 on n0, of rank 0: 95% busy, up to 572 MiB, 1600 J
            GPU 1 on n0, of rank 1: 99% busy, up to 572 MiB, 1600 J
            the processors took 3200 J, and 6400 J with the GPUs"""),
        summary);
  }

  @Test
  void socketsThatOthersUseTooSayNothingOfTheJob() {
    Hardware hardware =
        withSockets(counted(second -> second.delay = 0.5)).profile().account().hardware();
    assertNull(hardware.joules());
    assertEquals(List.of(), hardware.sockets());
  }

  @Test
  void hwperfIsSuggestedOnlyWhereItCouldExplainTheJob() {
    assertTrue(
        summary(new Launch(1, 2, second -> {}).with(0, "counters", "closed")).contains("hwperf"));
    assertFalse(summary(new Launch(1, 2, second -> {})).contains("hwperf"));
    assertFalse(
        summary(new Launch(1, 2, second -> second.mpi = 0.5).with(0, "counters", "closed"))
            .contains("hwperf"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.8 | 0.8 | 0.9 | The job looks healthy",
        "0.2 | 0.2 | 0 | 80% gpu-starved: GPUs 0,1 on n0 had work for 20% of the time, while the CPUs computed",
        "0.1 | 0.1 | 0.9 | 90% idle",
        "0.9 | 0 | 0 | 50% unused: nothing ran on GPU 1 on n0, since all ranks piled onto GPU 0 on n0",
        "0 | 0 | 0 | 100% unused: nothing ran on GPUs 0,1 on n0. Turn on"
      })
  void theGpusDecideWhatMatters(double first, double second, double asleep, String line) {
    Launch launch =
        new Launch(1, 2, each -> each.asleep = asleep).with(0, "cpus", 0).withGpus(first, second);
    assertTrue(ProfileFormats.lines(launch.profile()).get(1).startsWith(line), summary(launch));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4 | Let each rank use the GPU that it is given, or ask for 2 GPUs.",
        "2 | Start a rank for each GPU, or ask for 2 GPUs."
      })
  void onlyAGpuWithoutARankOfItsOwnNeedsOne(int ranks, String advice) {
    Launch launch = new Launch(1, ranks, second -> {}).withGpus(0.9, 0.9, 0, 0);
    assertEquals(advice, launch.profile().advice());
  }

  @Test
  void ranksThatAreAloneOnTheirNodesHaveNotPiledUp() {
    Launch launch = new Launch(2, 1, second -> {}).withGpus(0.9, 0);
    launch.with(0, "gpus", "0-1").with(1, "gpus", "0-1");
    assertEquals("Start a rank for each GPU, or ask for 2 GPUs.", launch.profile().advice());
  }

  @Test
  void idleCoresBesideAGpuThatCannotBeReadAreUnknown() {
    Launch launch = new Launch(1, 2, second -> second.asleep = 0.9).with(0, "uses_gpu", true);
    assertEquals(List.of(), causes(launch));
    assertTrue(summary(launch).contains("may have waited for a GPU"));
  }
}
