package jbind.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import jbind.samples.JobLine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a scheduler says of a job, in its variables and its answers. */
class SchedulersWordsTest {
  private static JobFacts facts(Map<String, String> variables) {
    return JobFacts.of(new JobLine("slurm-7.0", "", false, 0, 0, variables));
  }

  @ParameterizedTest
  @CsvSource({"'72(x2),36', 18, 90", "'72(x2),36', 36, 180", "8, 4, 4", "8, '', 8", "'', 4, 0"})
  void slurmsCpusBecomeCores(String cpus, String coresHere, int cores) {
    Map<String, String> variables =
        Map.of("SLURM_JOB_ID", "7", "SLURM_JOB_CPUS_PER_NODE", cpus, "JBIND_GIVEN", coresHere);
    assertEquals(cores, facts(variables).cores());
  }

  @Test
  void noVariableLeadsARecordOutOfItsFolder() {
    List<String> pieces =
        List.of("", "7", "../", "(x", ",", ".", " ", "ƒ", "flux ", "9".repeat(30));
    Random random = new Random(24);
    for (int round = 0; round < 2000; round++) {
      Map<String, String> variables = new HashMap<>();
      for (String name :
          List.of(
              "SLURM_JOB_ID",
              "SLURM_ARRAY_TASK_ID",
              "SLURM_CLUSTER_NAME",
              "SLURM_JOB_CPUS_PER_NODE",
              "JBIND_JOB",
              "JBIND_GIVEN")) {
        variables.put(
            name, String.join("", random.ints(3, 0, pieces.size()).mapToObj(pieces::get).toList()));
      }
      String name = facts(variables).fileName();
      assertTrue(name.matches("([-\\w]*\\.){3}[-\\w]+"), name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "7|RUNNING|1-02:03:04|None, true, 93784, false",
    "'7_1|RUNNING|5:00|None\n7|TIMEOUT|1:00|TimeLimit', false, 60, false",
    "7|RUNNING|UNLIMITED|None, true, 0, false",
    "7|COMPLETING|365-00:00:00|NodeDown, false, 0, true",
    "7|RUN||, true, 0, false",
    "7|FAILED||node-failure, false, 0, true",
    "slurm_load_jobs error: Invalid job id specified, false, 0, false"
  })
  void anAnswerTellsWhetherTheJobRunsItsLimitAndALostNode(
      String answer, boolean runs, long limit, boolean lostNode) {
    assertEquals(
        Optional.of(new SchedulersView(runs, limit, lostNode)), SchedulersView.parse("7", answer));
  }

  @Test
  void aControllerThatIsDownSaysNothing() {
    assertEquals(Optional.empty(), SchedulersView.parse("7", "Unable to contact slurm controller"));
  }
}
