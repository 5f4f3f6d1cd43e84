package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.binding.Step;
import jbind.gpu.VisibleGpus;
import jbind.lease.LeaseRequest;
import jbind.options.Options;
import jbind.topology.Attachment;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import jbind.variables.Inherited;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options by which users give their own maps, alone and together. */
class OwnMapsTest {
  /** Polaris has a GPU beside each of its four domains, in reverse order. */
  private static Node polaris() {
    Node node = Topologies.named("package:1 numa:4 l3:1 core:8 pu:2(indexes=2*32:1*2)");
    List<Gpu> gpus = new ArrayList<>();
    for (int gpu = 0; gpu < 4; gpu++) {
      IdSet near = node.memories().get(3 - gpu).cpus();
      Attachment place = new Attachment(near, "", "");
      gpus.add(new Gpu(gpu, Gpu.Vendor.NVIDIA, gpu, Gpu.NO_TILE, "", "", true, place));
    }
    return new Node(node.cores(), node.memories(), gpus, List.of());
  }

  /** The first four are the maps of Frontier, LUMI, Polaris and Aurora that the guide lists. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mi250x    | 8  | reserve:1/l3           | 1-7 9-15 17-23 25-31 33-39 41-47 49-55 57-63 | 4 5 2 3 6 7 0 1
          mi250x    | 8  | reserve:1/l3,order:gpu | 49-55 57-63 17-23 25-31 1-7 9-15 33-39 41-47 | 0 1 2 3 4 5 6 7
          polaris   | 4  | order:gpu,smt:2        | 24-31,56-63 16-23,48-55 8-15,40-47 0-7,32-39 | 0 1 2 3
          intel-max | 12 | reserve:1/socket,equal | 1-8 9-16 17-24 25-32 33-40 41-48 53-60 61-68 69-76 77-84 85-92 93-100 | 0 1 2 3 4 5 6 7 8 9 10 11
          mi250x    | 4  | order:gpu              | 48-63 16-31 0-15 32-47          | 0,1 2,3 4,5 6,7
          polaris   | 8  | order:gpu              | 24-27 16-19 8-11 0-3 28-31 20-23 12-15 4-7 | 0 1 2 3 0 1 2 3
          polaris   | 4  | cores:4/1              | 0-3 8 16 24                     | 3 2 1 0
          polaris   | 4  | cores:4/1,order:gpu,smt:2,reserve:1/l3 | 25-28,57-60 17,49 9,41 1,33 | 0 1 2 3
          polaris   | 3  | equal                  | 0-9 11-20 22-31                 | 3 1,2 0
          polaris   | 2  | cpus:24-31/0-3+32      | 24-31 0-3,32                    | 0,1 3,2
          polaris   | 2  | cpus:0-1+32-33/24,smt:1 | 0-1 24                         | 3,1 0,2
          """)
  void mapsAreTheSameUnderEveryLauncher(
      String name, int ranks, String options, String cpus, String gpus) {
    Node node = name.equals("polaris") ? polaris() : Topologies.named(name);
    String granted =
        name.equals("polaris") ? "0,1,2,3" : "0,1,2,3,4,5" + (ranks < 12 ? ",6,7" : "");
    for (String launcher : List.of("exec", "slurm")) {
      Launch launch =
          Launch.on(
              node,
              "",
              "launcher=" + launcher,
              "ranks=" + ranks,
              "options=" + options,
              "env=SLURM_STEP_GPUS=" + granted);
      assertEquals(cpus, launch.all("cpus"));
      assertEquals(gpus, launch.variable("JBIND_GPUS"));
      assertEquals("", launch.all("say-first"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 | cpus:0/1                | cpus: is a map for 2 ranks, but this node has 3
          1 | cpus:0/1                | cpus: is a map for 2 ranks, but this node has 1
          2 | cpus:0/7-9              | cpus: gives rank 1 the CPUs 8-9, outside the job's 0-7
          2 | cpus:0/1,reserve:1/l3   | cpus: gives rank 0 the CPUs 0, which reserve leaves
          2 | cores:4/2/1             | cores: has numbers for 3 ranks, but this node has 2
          3 | cores:4/2,reserve:1/l3  | cores: needs 8 cores for this node's ranks, but the job has 7
          """)
  void aMapForAnotherJobEndsTheLaunchWithOneLine(int ranks, String options, String message) {
    for (String launcher : List.of("exec", "slurm")) {
      Launch launch =
          Launch.on(
              "cpu", "launcher=" + launcher, "cpus=0-7", "ranks=" + ranks, "options=" + options);
      assertEquals(List.of("say=" + launch.all("say"), "exit=2"), launch.reply());
      assertTrue(launch.all("say").startsWith(message), launch.all("say"));
    }
  }

  private static Launch onEightCores(String... records) {
    List<String> all = new ArrayList<>(List.of("launcher=slurm", "cpus=0-7,128-135", "ranks=2"));
    all.addAll(List.of(records));
    return Launch.on("cpu", all.toArray(String[]::new));
  }

  @Test
  void sizesBeatCpusPerTaskAndKeepToTheOrderOfTheRanks() {
    assertEquals("0-3 4", onEightCores("options=cores:4/1", "cpus-per-task=8").all("cpus"));
    assertEquals("0 1-4", onEightCores("options=cores:1/4").all("cpus"));
    Launch listed = onEightCores("options=cpus:7/0+128", "cpus-per-task=8");
    assertEquals("7 0,128 1 2", listed.all("cpus") + " " + listed.variable("OMP_NUM_THREADS"));
  }

  @Test
  void equalRanksSpanNoDomainsForNothing() {
    Node node = Topologies.named("package:1 numa:4 core:2 pu:1");
    assertEquals("0-1 2-3 4-5", Launch.on(node, "", "ranks=3", "options=equal").all("cpus"));
  }

  @Test
  void aLeaseRefusesListsOfCpus() {
    Node node = Topologies.named("cpu");
    Inherited none = new Inherited(Map.of());
    Step step =
        new Step(node, 1, node.cpus(), IdSet.of(0), List.of(VisibleGpus.NONE), none, List.of());
    LeaseRequest lease = new LeaseRequest(step, Options.parse("cpus:0"), 1, 0);
    String message = assertThrows(BadInputException.class, lease::claim).getMessage();
    assertTrue(message.startsWith("--cores cannot go with the option cpus:"), message);
  }

  @Test
  void aLoneTaskTakesAMapAndTheLastNodesOneRankTheFirstSize() {
    assertEquals("2-3", onEightCores("ranks=1", "options=cpus:2-3").all("cpus"));
    assertEquals("0-3", onEightCores("ranks=1", "elsewhere=2", "options=cores:4/1").all("cpus"));
  }

  @Test
  void spareCoresStayInTheMaskButGetNoThread() {
    Launch pinned = onEightCores("options=spare:1,omp:pin");
    assertEquals("0-3 4-7", pinned.all("cpus"));
    assertEquals("3 3", pinned.variable("OMP_NUM_THREADS"));
    assertEquals("{0},{1},{2} {4},{5},{6}", pinned.variable("OMP_PLACES"));
    assertEquals("6 6", onEightCores("options=spare:1,smt:2").variable("OMP_NUM_THREADS"));
    assertEquals(
        "6 6", onEightCores("options=spare:1", "cpus-per-task=8").variable("OMP_NUM_THREADS"));
    assertEquals("0-3,128-131 4-7,132-135", onEightCores("options=spare:1,threads:4").all("cpus"));
  }

  @Test
  void aRankKeepsOneThreadWhateverItSpares() {
    Launch mixed = onEightCores("options=spare:1,cores:4/1");
    assertEquals("3 1", mixed.variable("OMP_NUM_THREADS") + mixed.all("say-first"));
    assertTrue(onEightCores("options=spare:4").all("say-first").contains("would leave no core"));
  }

  @Test
  void listsThatOverlapAreKeptWithAWarning() {
    Launch launch = onEightCores("options=cpus:0-2/2-3");
    assertEquals("0-2 2-3", launch.all("cpus"));
    assertEquals("warning: cpus: gives the CPUs 2 to several ranks", launch.all("say-first"));
  }

  @Test
  void slurmsOwnBindingStaysBesideAMap() {
    Launch launch =
        onEightCores(
            "options=cpus:7/6,spare:1",
            "cpu-bind=cores",
            "task=0",
            "mask=0-2",
            "task=1",
            "mask=3-5");
    assertEquals("0-2 3-5 2 2", launch.all("cpus") + " " + launch.variable("OMP_NUM_THREADS"));
    assertTrue(launch.all("say-first").startsWith("warning: ignoring cpus:7/6"));
  }
}
