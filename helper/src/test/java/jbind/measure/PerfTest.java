package jbind.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PerfTest extends InShell {
  private static final String MEASURE = "jbind measure -e task-clock --output out -- ";

  @BeforeEach
  void perfWorks() throws Exception {
    assumeTrue(
        sh("perf stat -e task-clock true 2>&1 || true").contains("time elapsed"),
        "perf is missing, or closed to this user");
  }

  @Test
  void theManualsExampleCountsEachRank() throws Exception {
    script("app", "python3 -c \"b'x' * ($JBIND_RANK * 200_000_000)\"");
    assertHas("^imbalance +[\\d.]+ +1\\.\\d+ ", sh(example("task-clock")));
    assertEquals("0 ok; 1 ok", rows("counts", row -> row.rank() + " " + row.status()));
  }

  @Test
  void theCommandKeepsItsArgumentsDescriptorsAndStatus() throws Exception {
    script("app", "printf '[%s]' \"$@\" \"$(cat)\" \"$(cat <&7)\" >&2; exit 3");
    assertEquals(
        "[a  b][][--help][in][seven]3",
        sh(MEASURE + "./app 'a  b' '' --help <<<in 7<<<seven || echo $?"));
    assertEquals(
        "jbind: cannot run ./none: No such file or directory\n127",
        sh(MEASURE + "./none || echo $?"));
    assertEquals(
        List.of("exit 127", "exit 3"),
        Stream.of(rows("out", Row::status).split("; ", -1)).sorted().toList());
  }

  @Test
  void theCommandHasTheRanksOwnVariables() throws Exception {
    assertEquals(
        "",
        sh(
            "export PREFIX=/own; diff <(env -u _ env | sort) <(env -u _ "
                + MEASURE
                + "env | sort)"));
  }

  @Test
  void aKilledRankIsMissingAndFailsTheLaunch() throws Exception {
    script(
        "app",
        "[[ $JBIND_RANK == 0 ]] && exit; until [[ -s $(echo out/*.0/status) ]]; do sleep 0.05; done; kill -9 $$");
    assertEquals("137", sh("jbind run -n 2 " + MEASURE + "./app || echo $?"));
    assertHas("signal 9 +missing +missing$", sh("jbind report out"));
  }

  /** A leading minus signals the whole process group, as schedulers and terminals do. */
  @ParameterizedTest
  @ValueSource(strings = {"", "-"})
  void aSignalReachesTheCommandAndSparesTheTool(String group) throws Exception {
    script(
        "app", "trap 'echo got; exit 0' USR1; touch ready; while :; do read -rt 0.05 <>fifo; done");
    assertEquals(
        "got",
        sh(
            "mkfifo fifo; setsid "
                + MEASURE
                + "./app & await '[[ -e ready ]]'; kill -USR1 -- "
                + group
                + "$!; wait $!"));
    assertEquals("ok", rows("out", Row::status));
  }

  @ParameterizedTest
  @ValueSource(strings = {"HUP", "ALRM"})
  void itPassesOnTheSignalsThatJbindRunDoes(String signal) throws Exception {
    script(
        "app", "trap 'echo got; exit 0' " + signal + "; touch ready; while :; do sleep 0.05; done");
    assertEquals(
        "got", sh(MEASURE + "./app & await '[[ -e ready ]]'; kill -" + signal + " $!; wait $!"));
  }

  @Test
  void killingTheRankLeavesNoCommand() throws Exception {
    script("app", "echo $$ >pid; exec sleep 600");
    sh(MEASURE + "./app & await '[[ -s pid ]]'; kill -9 $!; await '[[ ! -e /proc/$(<pid)/exe ]]'");
    assertEquals("unfinished", rows("out", Row::status));
  }

  @Test
  void nestedLaunchesStayApart() throws Exception {
    sh("jbind run -n 2 -- jbind run -n 2 -- " + MEASURE + "true");
    assertEquals("0 ok; 1 ok; 0 ok; 1 ok", rows("out", row -> row.rank() + " " + row.status()));
  }

  @Test
  void aSchedulersRankNumbersCoverTheWholeJob() throws Exception {
    sh(
        "SLURM_JOB_ID=1 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 FLUX_JOB_ID=f2b FLUX_TASK_RANK=2 FLUX_JOB_SIZE=3 JBIND_RANK=0 JBIND_SIZE=2 "
            + MEASURE
            + "true");
    assertEquals(
        "flux-f2b no data; flux-f2b no data; flux-f2b ok",
        rows("out", row -> row.launch() + " " + row.status()));
  }

  @Test
  void aProfileCanCountEventsToo() {
    assertHas(
        "(?s)status +elapsed.* page-faults\n.* exit 3 .*profile of 1 rank",
        sh(
            "jbind measure --tool profile -e page-faults --output out sh -c 'exit 3' || jbind report --include-failed out"));
  }

  @Test
  void perfsOwnMetricsAreKeptButForItsRates() {
    String counts =
        """
        100.5;msec;task-clock;1387206;100.00;0.632;CPUs utilized
        900;;instructions;1387206;100.00;1,50;insn per cycle
        ;;;;;0.25;stalled cycles per insn
        7;;branch-misses;1387206;100.00;3.10;of all branches
        51;;page-faults;1387206;100.00;60.638;K/sec
        """;
    assertEquals(
        "CPUs utilized SUM 0.632, insn per cycle MEAN 1.5, stalled cycles per insn MEAN 0.25, branch-misses of all branches MEAN 3.1",
        PerfOutput.read(counts, new HashMap<>()).entrySet().stream()
            .skip(4)
            .map(
                metric ->
                    metric.getKey().name()
                        + " "
                        + metric.getKey().merge()
                        + " "
                        + metric.getValue())
            .collect(Collectors.joining(", ")));
  }

  @Test
  void mistakesGetOneLineAndStartNothing() throws Exception {
    assertHas(
        "\\Ajbind: perf cannot count 'bogus' .*perf list\n2\\z",
        sh("jbind measure -e bogus --output out touch ran || echo $?; [[ ! -e ran && ! -e out ]]"));
    assertHas(
        "\\Ajbind: cannot write to out .*\n2\\z",
        sh("touch out; " + MEASURE + "touch ran || echo $?; [[ ! -e ran ]]"));
  }
}
