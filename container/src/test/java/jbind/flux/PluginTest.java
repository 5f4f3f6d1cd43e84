package jbind.flux;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import jbind.cluster.Probes;
import jbind.testing.Result;
import jbind.testing.SharedFlux;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options, loading and failures, under two brokers that both have this machine's CPUs. */
class PluginTest {
  private static final String OTHER_COPY = "export FLUX_SHELL_RC_PATH=$PWD/%s/share/jbind/flux; ";
  private static final String WITHOUT_JAVA = OTHER_COPY.formatted("without-java");

  @RegisterExtension
  static final SharedFlux FLUX =
      new SharedFlux(
          "cp -R \"$BUILD\" without-java; rm without-java/lib/jbind/java; flux start -s2");

  private static String firstCore;

  @BeforeEach
  void findTheFirstCore() {
    if (firstCore == null) {
      firstCore = probes("FLUX_SHELL_RC_PATH= flux run probe").values("cpus").get(0);
    }
  }

  private static Probes probes(String script) {
    return Probes.of(FLUX.run(script));
  }

  private static Probes bound(String script) {
    Probes job = probes(script).expectAll("JBIND_ACTIVE", "1");
    assertEquals(job.values("JBIND_CPUS"), job.values("cpus"), job.result()::toString);
    return job;
  }

  /** A job of one core, which only Flux has bound. */
  private static Probes unbound(String script) {
    return probes("export JBIND_ACTIVE=1; " + script)
        .expect("cpus", firstCore)
        .expect("JBIND_ACTIVE", UNSET)
        .expect("JBIND_CPUS", UNSET)
        .expect("CUDA_VISIBLE_DEVICES", "-1");
  }

  @Test
  void bindsByDefaultAndAJobWithoutGpusSeesNone() {
    bound("CUDA_VISIBLE_DEVICES=0 flux run probe")
        .expect("OMP_NUM_THREADS", UNSET)
        .expect("CUDA_VISIBLE_DEVICES", "-1")
        .expectNoMessages();
  }

  @Test
  void ranksAreNumberedOnEachNodeAndTheFirstNodePrints() {
    bound("flux run -N2 --tasks-per-node=2 --taskmap=cyclic -o jbind=verbose probe")
        .expect("JBIND_RANK", "0", "0", "1", "1")
        .expectAll("JBIND_SIZE", "2")
        .expectMessages("\\[0\\]: jbind: task 0 nths ", "jbind: task 1 nths ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flux run -o jbind=verbose:2,threads:3",
        "flux run -o 'jbind= Verbose : 2, THREADS:3,'",
        "flux run -o jbind.verbose=2 -o jbind.threads=3 -o jbind.on",
        "JBIND=verbose:2,threads:3 flux run",
        "JBIND=off,verbose:2,threads:3 flux run -o jbind",
        "JBIND=verbose:2,threads:5 flux run -o jbind=threads:3"
      })
  void everySpellingGivesTheSameOptions(String command) {
    bound(command + " -N2 probe")
        .expectAll("OMP_NUM_THREADS", "3")
        .expectMessages("\\[0\\]: jbind: task 0 nths 3 ", "\\[1\\]: jbind: task 0 nths 3 ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flux run -o jbind=off", "JBIND=Off flux run"})
  void offNeedsNoHelper(String command) {
    unbound(WITHOUT_JAVA + command + " probe").expectNoMessages();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jbind=false", "jbind.off", "cpu-affinity=per-task", "cpu-affinity=on"})
  void givesWay(String option) {
    unbound("flux run -o " + option + " probe").expectNoMessages();
  }

  @Test
  void verboseSaysWhyItGaveWay() {
    unbound("flux run -o cpu-affinity=per-task -o jbind=v probe").expectMessages("cpu-affinity");
    bound("flux run -o cpu-affinity=verbose probe");
  }

  @Test
  void optionsThatCannotGoWithFluxsBindingAreNamed() {
    unbound("flux run -o cpu-affinity=per-task -o jbind=mem:bind probe")
        .expectMessages("ignoring mem:bind");
  }

  @Test
  void aThreadCountForEachTaskIsTheUsers() {
    bound("flux run -N1 --tasks-per-node=2 --env='OMP_NUM_THREADS=1{{task.localid}}' probe")
        .expect("OMP_NUM_THREADS", "10", "11");
  }

  @Test
  void withoutAHelperTheJobKeepsItsOwnCoresAndGetsOneWarning() {
    unbound(WITHOUT_JAVA + "flux run probe")
        .expectMessages("warning: keeping Flux's binding.*Java");
  }

  @Test
  void aCachedPlanNeedsNoHelper() {
    bound("cp -R \"$BUILD\" cached; " + OTHER_COPY.formatted("cached") + "flux run probe");
    bound("rm cached/lib/jbind/java; " + OTHER_COPY.formatted("cached") + "flux run probe");
  }

  @Test
  void aPlanThatTheKernelRefusesLeavesNoVariables() {
    unbound(
            """
            cp -R without-java absent-cpu
            printf '%s\\n' '#!/bin/sh' \\
              'printf "%s\\0" rank=0 cpus=16000 set=JBIND_ACTIVE=1 end=' >absent-cpu/lib/jbind/java
            chmod +x absent-cpu/lib/jbind/java
            FLUX_SHELL_RC_PATH=$PWD/absent-cpu/share/jbind/flux flux run probe
            """)
        .expectMessages("warning: keeping Flux's binding.*cannot set a task's CPUs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flux run -N2 -o jbind=verbos         | did you mean 'verbose
          flux run -N2 -o jbind.smt=many       | smt:N
          flux run -N2 -o 'jbind={%s%n'        | unknown option '{%s%n'
          JBIND=mem:far flux run -N2           | JBIND: option mem
          JBIND_RESTRICT=16000 flux run        | leaves none of the job's CPUs
          flux alloc -n1 -o jbind=verbos       | did you mean 'verbose
          """)
  void badInputEndsTheJobWithOneMessageBeforeAnyTask(String command, String message) {
    Result job = FLUX.run(command + " touch started");
    List<String> lines = job.stderr().lines().filter(line -> line.contains("jbind:")).toList();
    assertTrue(job.status() != 0, job::toString);
    assertEquals(1, lines.size(), job::toString);
    assertTrue(lines.get(0).contains(message), job::toString);
    FLUX.run("test ! -e started").ok();
  }

  @Test
  void badInputExitsWithTwo() {
    FLUX.run("flux run -o jbind=verbos true").hasStatus(2);
  }

  @Test
  void helpPrintsOnceAndRunsNothing() {
    Probes job = probes("flux run -N2 -o jbind=help probe").expectMessages("  smt:N$");
    assertEquals(List.of(), job.tasks());
  }

  @Test
  void aSiteCanTurnTheDefaultOff() {
    String site =
        """
        mkdir -p site
        echo "plugin.load { file = '$BUILD/lib/jbind/jbind_flux.so', conf = { %s } }" >site/jbind.lua
        export FLUX_SHELL_RC_PATH=$PWD/site
        """;
    unbound(site.formatted("default_off = true") + "flux run probe").expectNoMessages();
    bound(site.formatted("default_off = true") + "flux run -o jbind probe");
    bound(site.formatted("default_off = true") + "JBIND=on flux run probe");
    bound(site.formatted("") + "flux run probe").expectNoMessages();
    bound(site.formatted("default = 'off'") + "flux run probe")
        .expectMessages("it takes default_off");
  }

  @Test
  void aSiteCanTakeMpibindsOptions() {
    String site =
        """
        mkdir -p from-mpibind; export FLUX_SHELL_RC_PATH=$PWD/from-mpibind
        echo "plugin.load { file = '$BUILD/lib/jbind/jbind_flux.so', conf = { mpibind = true } }" >from-mpibind/rc.lua
        """;
    bound(site + "MPIBIND_TOPOFILE=unused.xml flux run -o mpibind=gpu_optim:0,verbose probe")
        .expect("OMP_PROC_BIND", "spread")
        .expectMessages("task 0");
    unbound(site + "flux run -o mpibind=off probe");
    bound(site + "flux alloc -n1 -o mpibind=off flux run probe");
    FLUX.run(site + "MPIBIND_RESTRICT=9999 flux run true").hasStatus(2);
    bound("MPIBIND_RESTRICT=9999 flux run -o mpibind=off probe");
  }

  @Test
  void withoutThePluginJbindExecLearnsHowManyRanksEachNodeHas() {
    String rank =
        " $BUILD/bin/jbind-exec sh -c 'echo $FLUX_TASK_RANK $JBIND_RANK $JBIND_SIZE $JBIND_ACTIVE' | sort";
    String run = "unset FLUX_SHELL_RC_PATH; flux run ";
    assertEquals(
        List.of("0 0 2 1", "1 1 2 1", "2 0 1 1"), FLUX.run(run + "-N2 -n3" + rank).ok().lines());
    bound(run + "-n1 $BUILD/bin/jbind-exec probe");
  }

  @Test
  void theRcFileWorksThroughALinkAndAStrayCopyStopsNoJob() {
    String load =
        """
        mkdir "%1$s"; %2$s "$BUILD/share/jbind/flux/jbind.lua" "%1$s"
        FLUX_SHELL_RC_PATH="$PWD/%1$s" flux run probe
        rm -r "%1$s"
        """;
    bound(load.formatted("site's rc", "ln -s")).expectNoMessages();
    probes(load.formatted("copy", "cp")).expectMessages("warning.*cannot load the plugin");
  }

  @Test
  void anAllocationHandsItsOptionToTheJobsInside() {
    Probes jobs =
        probes("flux alloc -n1 -o jbind.threads=3 sh -c 'probe broker; flux run probe job'");
    jobs.labelled("broker").expect("cpus", firstCore).expect("JBIND_CPUS", UNSET);
    jobs.labelled("job").expect("OMP_NUM_THREADS", "3");
    unbound(WITHOUT_JAVA + "flux alloc -n1 -o jbind=off flux run probe").expectNoMessages();
  }

  @Test
  void twoInstancesOnDifferentCoresGetTheirOwnPlans() {
    assumeTrue(!FLUX.run("flux resource list -i0 -no {ncores}").text().equals("1"), "one core");
    Probes jobs =
        bound(
            """
            mkfifo stop
            exec 3<>stop
            flux alloc -n1 --requires=rank:0 sh -c 'flux run probe; read -r _ <stop' &
            flux alloc -n1 --requires=rank:0 sh -c 'flux run probe; read -r _ <stop' &
            until [[ $(flux jobs -nf running | wc -l) == 2 ]]; do sleep 0.2; done
            printf '\\n\\n' >&3
            wait
            """);
    assertEquals(2, jobs.values("cpus").stream().distinct().count(), jobs.result()::toString);
  }
}
