package jbind.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jbind.base.IdSet;
import jbind.options.Options;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan says of itself, and how it treats CPUs that it may not use freely. */
class FindingsTest {
  private static final String SMALL = "package:1 core:4 pu:1";

  private static Plan plan(String topology, int ranks, String options, CpuLimits limits) {
    Node node = Topologies.named(topology);
    Allocation all = Allocation.whole(node);
    Allocation limited =
        new Allocation(all.cpus(), all.mems(), all.gpus(), List.of(), Layout.FREE, limits);
    return Planner.plan(node, limited, ranks, Options.parse(options));
  }

  private static String afterTheFirst(List<String> reasons) {
    return String.join(". ", reasons.subList(1, reasons.size()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mi250x | 8 | on            | each rank stays in one NUMA domain and one L3
          mi250x | 4 | on            | each rank stays in one NUMA domain
          mi250x | 2 | on            | with fewer ranks than domains, ranks span them; greedy:0 keeps each in one
          cpu    | 1 | cores:20      | ranks span domains to have the cores that you asked for. 108 cores left idle by the sizes that you asked for
          mi250x | 8 | order:gpu     | each rank stays in one NUMA domain and one L3. the ranks are in the order of their GPUs
          mi300a | 6 | on            | each rank stays in one NUMA domain. the GPUs do not divide evenly; a multiple of 4 ranks would
          cpu    | 2 | cpus:0/1      | you chose each rank's CPUs. 126 cores left idle by the sizes that you asked for
          cpu    | 2 | greedy:0      | each rank stays in one NUMA domain. 96 cores left idle, to keep ranks in one domain or cache, on fast cores or beside their GPUs
          """)
  void theReasonsFitThePlan(String topology, int ranks, String options, String expected) {
    assertEquals(expected, afterTheFirst(plan(topology, ranks, options, CpuLimits.NONE).reasons()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3   | 2 | on      | [0-1, 2]     | false | true
          2-3 | 2 | on      | [0, 1]       | false | true
          2-3 | 4 | on      | [0, 1, 2, 3] | false | false
          2-3 | 2 | omp:pin | [0-1, 2-3]   | false | false
          1-3 | 2 | on      | [0, 2-3]     | true  | false
          """)
  void isolatedCpusGoOnlyToRanksThatCanUseThem(
      String isolated, int ranks, String options, String cpus, boolean warns, boolean leftOut) {
    CpuLimits limits = new CpuLimits(Integer.MAX_VALUE, IdSet.parse("", isolated));
    Plan plan = plan(SMALL, ranks, options, limits);
    assertEquals(cpus, plan.ranks().stream().map(Rank::cpus).toList().toString());
    assertEquals(warns, plan.warnings().toString().contains("isolated CPUs of rank 1"));
    assertEquals(leftOut, plan.reasons().toString().contains("isolated CPUs " + isolated));
  }

  @Test
  void aQuotaLowersTheThreadsAndIsNamed() {
    Plan plan = plan(SMALL, 1, "on", CpuLimits.NONE.atMost(3));
    assertEquals(3, plan.ranks().get(0).threads());
    assertEquals(
        "at most 3 threads in all, to keep to the CPU quota or to match the other nodes",
        plan.reasons().get(2));
  }

  @ParameterizedTest
  @CsvSource({
    "2, '[]'",
    "3, '[3 ranks share 2 cores true]'",
    "4, '[4 ranks share 2 cores true]'",
    "5, '[5 ranks share 4 CPUs false]'"
  })
  void sharingCoresIsRoutineUntilCpusAreSharedToo(int ranks, String expected) {
    List<String> warnings =
        plan("package:1 core:2 pu:2", ranks, "on", CpuLimits.NONE).warnings().stream()
            .map(warning -> warning.text().replaceAll(";.*", " ") + warning.routine())
            .toList();
    assertEquals(expected, warnings.toString());
  }
}
