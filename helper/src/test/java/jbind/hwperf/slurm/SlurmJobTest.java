package jbind.hwperf.slurm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import jbind.base.BadInputException;
import jbind.hwperf.grant.FakeNode;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.policy.Scope;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmJobTest {
  private final Map<String, String> variables =
      new HashMap<>(
          Map.of(
              "SLURM_JOB_ID", "12",
              "SLURM_JOB_UID", "3000000000",
              "SLURM_JOB_CONSTRAINTS", "hwperf",
              "SLURM_SCRIPT_CONTEXT", "prolog_slurmd",
              "SLURM_CONF", "/etc/slurm/slurm.conf",
              "SLURM_JOB_CPUS_PER_NODE", "8(x2),8",
              "SLURMD_NODENAME", "n1"));
  private FakeNode node;

  @BeforeEach
  void createNode(@TempDir Path root) throws IOException {
    node = FakeNode.create(root);
    node.install("squeue", "sinfo", "scontrol");
    node.put("/sys/devices/system/cpu/online", "0-7");
    node.put("/etc/slurm/slurm.conf", "ClusterName=a\n prologflags = Alloc,contain");
  }

  private SlurmJob job() {
    return new SlurmJob(node.host(), variables);
  }

  private boolean alone() throws IOException {
    try {
      job().confirmAlone();
      return true;
    } catch (Refusal e) {
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource({
    // 23.02 to 25.11
    "NO, '', true", "OK, '', false", "YES, '', false",
    "USER, '', false", "MCS, '', false", "TOPO, '', false",
    // 26.05
    "NO, NODE, true", "NO, NO, false", "YES, NO, false",
    "NO, USER, false", "NO, MCS, false", "NO, TOPO, true"
  })
  void newerReleasesNeedNoQuestionToTheController(
      String oversubscribe, String exclusive, boolean expected) throws IOException {
    variables.put("SLURM_JOB_OVERSUBSCRIBE", oversubscribe);
    if (!exclusive.isEmpty()) {
      variables.put("SLURM_JOB_EXCLUSIVE", exclusive);
    }
    assertEquals(expected, alone());
    assertEquals("", node.get("/log/calls"));
  }

  @ParameterizedTest
  @CsvSource({"12 NO, true", "12 OK, false", "12 YES, false", "12 USER, false", "13 NO, false"})
  void release2205AsksTheController(String answer, boolean expected) throws IOException {
    node.put("/answers/squeue", answer);
    assertEquals(expected, alone());
    assertTrue(node.get("/log/calls").contains("--jobs=12"));
  }

  /** A slurmd of 25.11 under a controller of 26.05 says NO for every job. */
  @ParameterizedTest
  @CsvSource({
    "2, 12 NO, CPUAlloc=2 CPUEfctv=8, false",
    "1, 12 NO, CPUAlloc=1 CPUEfctv=16, false",
    "'8,4', 12 NO, CPUAlloc=4 CPUEfctv=8, false",
    "4, 12 NO;13 NO, CPUAlloc=8 CPUEfctv=8, false",
    "4, '', CPUAlloc=8 CPUEfctv=8, false",
    "6, 12 NO, CPUAlloc=6 CPUEfctv=6, true",
    "'4,8', 12 NO, CPUAlloc=8 CPUEfctv=8, true"
  })
  void theJobMustAlsoHoldTheNodesCpus(String cpus, String jobs, String counts, boolean expected)
      throws IOException {
    variables.put("SLURM_JOB_OVERSUBSCRIBE", "NO");
    variables.put("SLURM_JOB_CPUS_PER_NODE", cpus);
    node.put("/answers/squeue", jobs.replace(';', '\n'));
    node.put("/answers/scontrol", "NodeName=n1 " + counts + " CPUTot=8");
    assertEquals(expected, alone());
  }

  @Test
  void aNodeThatIsDeclaredLargerThanItIsNeedsTheController() throws IOException {
    variables.put("SLURM_JOB_OVERSUBSCRIBE", "NO");
    node.put("/etc/slurm/slurm.conf", "PrologFlags=Contain\nSlurmdParameters=config_overrides");
    node.put("/answers/squeue", "12 NO");
    node.put("/answers/scontrol", "NodeName=n1 CPUAlloc=8 CPUEfctv=16 CPUTot=16");
    assertEquals(false, alone());
  }

  @Test
  void theHooksTimeoutsComeFromSlurmsOwnFile() throws IOException {
    assertEquals(Budget.UNLIMITED, job().timeout(true));
    node.put(
        "/etc/slurm/slurm.conf",
        " prologepilogtimeout = 90 # s\r\nEpilogTimeout=40\n#PrologTimeout=5");
    assertEquals(List.of(90, 40), List.of(job().timeout(true), job().timeout(false)));
  }

  @Test
  void aControllerThatDoesNotAnswerMeansNo() {
    assertThrows(IOException.class, this::alone);
  }

  @Test
  void withoutContainOnlyTheControllerKnowsEveryJobOnTheNode() throws IOException {
    variables.put("SLURM_JOB_OVERSUBSCRIBE", "NO");
    node.put("/etc/slurm/slurm.conf", "PrologFlags=Alloc # Contain\n#PrologFlags=Contain");
    node.put("/answers/squeue", "12 NO");
    assertTrue(alone());
    node.put("/answers/squeue", "12 NO\n9 OK");
    assertEquals(false, alone());
  }

  @ParameterizedTest
  @CsvSource({"12.extern, 0, true", "120.batch, 0, false", "9.batch, 1000, true"})
  void anotherJobsStepOnTheNodeMeansNo(String step, int uid, boolean expected) throws IOException {
    variables.put("SLURM_JOB_EXCLUSIVE", "NODE");
    node.put("/proc/77/comm", "slurmstepd");
    node.put("/proc/77/status", "Name:\tslurmstepd\nUid:\t" + uid + "\t1000\t0\t0");
    node.put("/proc/77/cmdline", "slurmstepd: [" + step + "]\0");
    assertEquals(expected, alone());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "hwperf; true; true", "fast&hwperf; true; true", "(a|b)&hwperf; true; true",
        "hwperf&[a|b]; true; true", "a,hwperf; true; true", "a|hwperf; true; false",
        "hwperf&a|b; true; false", "hwperf*1; true; false", "[a*1&hwperf*2]; true; false",
        "(a)hwperf; true; false", "nohwperf; false; false", "hwperf2; false; false",
        "hwperf-x&a; false; false", "a*2hwperf; false; false", "''; false; false"
      })
  void theFeatureIsAWholeName(String text, boolean named, boolean required) {
    assertEquals(named, new Constraint(text).names("hwperf"));
    assertEquals(required, new Constraint(text).requires("hwperf"));
  }

  @Test
  void whatIsRequiredIsAlwaysNamed() {
    List<String> parts = List.of("hwperf", "no", "&", "|", ",", "(", ")", "[", "]", "*2");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(7), 0, parts.size()).forEach(n -> text.append(parts.get(n)));
      Constraint constraint = new Constraint(text.toString());
      assertTrue(constraint.names("hwperf") || !constraint.requires("hwperf"), text.toString());
    }
  }

  @Test
  void anAlternativeCountsOnlyOnANodeWithTheFeature() throws IOException {
    variables.put("SLURM_JOB_CONSTRAINTS", "fast|hwperf");
    node.put("/answers/sinfo", "fast,hwperf");
    assertEquals(Optional.of(Scope.ALL), job().request());
    node.put("/answers/sinfo", "fast,nohwperf");
    assertThrows(Refusal.class, job()::request);
  }

  @Test
  void theUsersVariableOnlyNarrows() throws IOException {
    variables.put("SPANK_JBIND_HWPERF", " CPU ");
    assertEquals(Optional.of(Scope.CPU), job().request());
    variables.put("SPANK_JBIND_HWPERF", "everything");
    assertThrows(BadInputException.class, job()::request);
    variables.put("SPANK_JBIND_HWPERF", "all");
    variables.remove("SLURM_JOB_CONSTRAINTS");
    assertThrows(Refusal.class, job()::request);
  }

  @Test
  void theControllersPrologGrantsNothing() {
    variables.put("SLURM_SCRIPT_CONTEXT", "prolog_slurmctld");
    assertThrows(Refusal.class, job()::request);
  }

  @Test
  void idsAreChecked() {
    assertEquals("3000000000", Integer.toUnsignedString(job().uid()));
    variables.put("SLURM_JOB_ID", "../12");
    assertThrows(BadInputException.class, this::job);
  }
}
