package jbind.account;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.profile.JobProfile;
import jbind.profile.Tally;
import jbind.render.ProfileFormats;
import jbind.samples.NodeSamples;
import org.junit.jupiter.api.Test;

/** Launches on several nodes, from made-up samples. GalleryTest has real ones. */
class AccountingTest {
  private static Launch lastNodeIsSlow() {
    return new Launch(4, 32, second -> second.mpi = second.node == 3 ? 0 : 0.5);
  }

  private static String firstLine(Launch launch) {
    return ProfileFormats.lines(launch.profile()).get(1);
  }

  @Test
  void theSummaryLeadsWithTheUsefulShareAndNamesTheRanksAndTheirNode() {
    assertEquals(
        """
        profile of 128 ranks on 4 nodes: 63% of the time was useful work, on 128 cores for 16.0 s
        38% imbalance: ranks 96-127, all on n3, worked for 16.0 s, and the others for 8.00 s. \
        Divide the work more evenly; if n3 is the slow node of other jobs too, tell your site.
        load balance 63% (100% within nodes, 63% between), communication efficiency 100%, parallel efficiency 63%
        34 min of CPU time; memory peaked at 977 KiB on one node""",
        String.join("\n", ProfileFormats.lines(lastNodeIsSlow().profile())));
  }

  @Test
  void aNodeThatRunsSlowerIsToldFromAProgram() {
    String line = firstLine(lastNodeIsSlow().with(3, "pace_ns", 4000));
    assertTrue(
        line.contains(
            "2.0 times as long there as on the other nodes. It is the node and not the program: avoid n3"),
        line);
  }

  @Test
  void oneRankThatLosesItsCoreIsChargedWithAllWhoWait() {
    Launch launch =
        new Launch(
            4,
            32,
            second -> {
              second.delay = second.rank == 70 ? 0.4 : 0;
              second.mpi = second.rank == 70 ? 0 : 0.4;
            });
    assertTrue(
        firstLine(launch)
            .matches(
                "40% neighbours: other processes .* on n2, and rank 70 on n2 lost .*It is the node.*"),
        firstLine(launch));
  }

  @Test
  void workThatMovesBetweenNodesIsImbalanceThoughTheTotalsAreEven() {
    Launch slowly =
        new Launch(2, 1, second -> second.mpi = second.row % 2 == second.node ? 0.8 : 0);
    assertTrue(
        firstLine(slowly).startsWith("40% imbalance: the ranks waited for each other by turns"));

    Launch even = new Launch(2, 1, second -> second.mpi = 0.5);
    assertTrue(firstLine(even).startsWith("50% communication"));
    even.with(0, "glances", "1 0 0 0 1 1 ".repeat(8)).with(1, "glances", "0 1 1 1 0 0 ".repeat(8));
    assertTrue(firstLine(even).startsWith("50% imbalance"));
    even.with(1, "glances", "1 0 0 0 1 1 ".repeat(8));
    assertTrue(firstLine(even).startsWith("50% communication"));
  }

  @Test
  void aClockThatIsOffIsNoLoss() {
    Launch launch =
        new Launch(2, 2, second -> second.mpi = 0).with(1, "started_ns", 1_200_000_000_000L);
    assertEquals(1, launch.profile().account().useful());
  }

  @Test
  void whatTheProgramLeavesOutWithPcontrolIsNoLoss() {
    assertEquals(
        1,
        new Launch(1, 2, second -> second.isPaused = second.row < 8).profile().account().useful());
  }

  @Test
  void aWaitForRanksThatAreNotSeenIsUnknown() {
    Account account = Launch.profileOf(lastNodeIsSlow().file(0)).account();
    assertEquals(List.of(), account.causes());
    assertNull(account.shares().get("communication"));
    assertEquals(0.5, account.shares().get("unexplained"));
  }

  @Test
  void aJobWhoseMpiIsNotSeenIsNotCalledHealthy() {
    Launch launch = new Launch(1, 2, second -> second.mpi = 0).with(0, "span_ns", 0);
    assertTrue(firstLine(launch).contains("healthy"));
    assertTrue(firstLine(launch.with(0, "lacks_library", true)).contains("linked statically"));
    assertTrue(firstLine(launch.with(0, "doubts", 1)).contains("several MPI processes"));
  }

  @Test
  void remoteMemoryStandsOutsideTheSumAndComesLast() {
    JobProfile profile =
        lastNodeIsSlow().with(1, "domain_bytes", "0 100000000 1 300000000 ").profile();
    Cause remote = profile.account().causes().get(1);
    assertNull(remote.share());
    assertEquals("remote-memory", remote.name());
    assertEquals(
        "ranks 32-63, all on n1, had up to 75% of 381 MiB in another NUMA domain",
        remote.evidence());
  }

  @Test
  void aWatchSeesOnlyTheLastSeconds() {
    Launch launch = new Launch(1, 2, second -> second.mpi = second.row < 6 ? 1 : 0);
    Accounting recent = new Accounting();
    recent.add(NodeSamples.read(launch.file(0)).node().last(10));
    assertEquals(1, recent.account().useful());
    assertEquals(0.625, launch.profile().account().useful());
  }

  @Test
  void aTimelineOfManyRanksKeepsEachStraggler() {
    Launch launch = new Launch(100, 100, second -> second.mpi = second.rank == 7777 ? 0 : 0.5);
    Tally tally = new Tally();
    for (int node = 0; node < 100; node++) {
      tally.addLines(launch.file(node));
    }
    List<Integer> ranks = tally.timeline().lanes().stream().map(Timeline.Lane::rank).toList();
    assertTrue(ranks.size() <= 128 && ranks.contains(7777), ranks::toString);
  }
}
