package jbind.programs;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Most of these give a topology and run a shell, which then stands for launcher and program. */
@Tag("slow")
class TuneCommandTest {
  /** The shapes are 2 ranks, those with jbind off, and 1 rank. */
  private static final String TUNE =
      "jbind tune --topology 'package:1 core:2 pu:1' -o omp:off --rounds 3 --results saved ";

  private Shell shell;

  @BeforeEach
  void useScratch(@TempDir Path directory) {
    shell = Shell.scratch(directory);
  }

  private static JsonObject json(Result result) {
    return JsonParser.parseString(result.stdout()).getAsJsonObject();
  }

  private static List<String> trials(JsonObject found, String key) {
    return found.getAsJsonArray("trials").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .map(trial -> trial.get(key).getAsString())
        .toList();
  }

  private static String best(JsonObject found) {
    JsonObject best = found.getAsJsonObject("best");
    return best.get("ranks") + "x" + best.get("threads");
  }

  @Test
  void findsThatAProgramPrefersThreadsAndTheLineRunsThatShape() {
    String cpus = shell.twoCores().stream().map(Object::toString).collect(joining(","));
    String tune =
        "taskset -c %s jbind tune --format json --rounds 3 --maximize rate -o omp:off -- jbind run -n {ranks} sh -c 'echo rate ${OMP_NUM_THREADS:-1}'";
    JsonObject found = json(shell.run(tune.formatted(cpus)).ok());
    assertEquals("1x2", best(found));
    assertTrue(found.get("clear").getAsBoolean());
    String line = found.getAsJsonObject("best").get("command").getAsString();
    assertEquals("rate 2", shell.run("taskset -c " + cpus + " env " + line).text());
  }

  @Test
  void aTrialGetsTheUsersSurroundingsAndExactArguments() {
    String script =
        """
        cat >show <<'END'
        printf '%q\\n' "$@"; cat; ulimit -a; grep -E 'SigBlk|Cpus_allowed:' /proc/self/status; umask
        env | grep -av '^JBIND=\\|^JBIND_TRIAL=\\|^_=' | sort
        END
        export LC_ALL=POSIX CLASSPATH=mine JAVA_TOOL_OPTIONS=-Dmine BYTES=$'\\xff'; ulimit -Sn 321
        echo line >input
        set -- '' '$(touch bad); *' @input $'\\xff\\n' é '${ranks}' --budget
        TUNE --in-place --ranks 1 --maximize rate -- bash -c 'bash show "$@" >got; echo rate 1' - "$@" {ranks}/{Threads} <input >table
        bash -c 'bash show "$@" >wanted; true' - "$@" 1/2 <input
        diff -a wanted got
        eval "$(tail -n 1 table)" <input; diff -a wanted got
        """;
    assertEquals(List.of("rate 1"), shell.run(script.replace("TUNE", TUNE)).quietLines());
  }

  @Test
  void aTrialThatFailsOrHangsNeverWinsAndItsOutputIsKept() {
    String program =
        "bash -c 'echo rate 9; case {ranks}$JBIND in 2off) kill -KILL $$;; 1*) sleep 99;; esac; echo rate 1'";
    JsonObject found =
        json(shell.run(TUNE + "--format json --timeout 5 --maximize rate -- " + program).ok());
    assertEquals(List.of("ok", "failed", "hung"), trials(found, "outcome"));
    assertEquals("2x1", best(found));
    assertEquals(
        List.of("trial-2.log:rate 9", "trial-3.log:rate 9"),
        shell.run("cd saved; grep . *.log").lines());
  }

  @Test
  void aTrialThatIsBeatenIsStopped() {
    JsonObject found =
        json(shell.run(TUNE + "--format json -- sh -c 'test {ranks} = 2 || sleep 99'").ok());
    assertEquals("beaten", trials(found, "outcome").get(2));
  }

  /** The hanging trial has a grandchild in a session of its own. */
  @ParameterizedTest
  @CsvSource({"kill -INT -- -$!, 130, ''", "kill $!, 143, trap '' TERM;", "kill -KILL $!, 137, ''"})
  void aSignalLeavesNoProcessAndASecondRunGoesOn(String stop, int status, String stubborn) {
    String script =
        """
        cat >app <<'END'
        echo rate $((3 - $1)); [[ $1 = 2 || -s pid ]] && exit
        setsid bash -c "%s echo \\$\\$ >pid; exec sleep 170" & wait
        END
        : >pid
        tune() { exec %s --ignore pid --format json --maximize rate -- bash app {ranks}; }
        set -m; tune >first &
        until [[ -s pid ]]; do sleep 0.05; done
        %s; wait $!; status=$?
        ((status != 137)) || timeout 20 tail --pid=$(<pid) -s 0.1 -f /dev/null
        [[ ! -e /proc/$(<pid) ]] && (tune >second) && exit $status
        """;
    shell.run(script.formatted(stubborn, TUNE, stop)).hasStatus(status);
    if (status != 137) {
      JsonObject first = json(shell.run("cat first"));
      assertEquals(List.of("ok", "ok", "interrupted"), trials(first, "outcome"));
      assertEquals("interrupted", first.get("end").getAsString());
    }
    JsonObject second = json(shell.run("cat second"));
    assertEquals("1x2", best(second));
    assertEquals(status == 137 ? 12 : 13, trials(second, "outcome").size());
  }

  @Test
  void theBudgetEndsATrialAndWithoutAnyResultThatIsAFailure() {
    Result result = shell.run(TUNE + "--budget 2s --format json -- sleep 9{ranks}").hasStatus(1);
    assertTrue(json(result).get("best").isJsonNull());
    assertEquals("budget", json(result).get("end").getAsString());
    assertTrue(result.stderr().contains("within the budget"), result::toString);
  }

  @Test
  void theLeastEnergyCanWin() {
    String script =
        "echo 'echo {\\\"energy_joules\\\":$((100 * $1))} >$JBIND_PROFILE_SUMMARY' >app\n";
    String table = shell.run(script + TUNE + "--energy bash app {ranks}").text();
    assertTrue(table.matches("(?s).* ENERGY .*\n1 +1 .* 100.0 J .*"), table);
    Result without = shell.run("rm -r saved; " + TUNE + "--energy true {ranks}").hasStatus(2);
    assertTrue(without.stderr().contains("it needs hwperf"), without::toString);
  }

  @Test
  void profilesAreAskedForAndShown() {
    String script =
        """
        cat >app <<'END'
        echo rate $((3 - $1)); [[ $JBIND = *,profile ]] || exit 0
        echo '{"account":{"useful":'$((10 / $1))'e-1,"files":'$((10 - 10 / $1))'e-1,"idle":null}}' >$JBIND_PROFILE_SUMMARY
        END
        """;
    String table = shell.run(script + TUNE + "--profile --maximize rate bash app {ranks}").text();
    assertTrue(table.matches("(?s).* 50% +default; 50% files\n.*"), table);
    assertFalse(table.contains("profile"), table);
  }

  @Test
  void aShapeThatComputesLessCannotWinUnlessTheToleranceAllows() {
    String tune =
        TUNE
            + "--maximize rate --check ^sum %s sh -c 'echo rate $((3 - {ranks})); echo sum 10.0{ranks}'";
    String table = shell.run(tune.formatted("")).text();
    assertTrue(table.contains("differs, 'sum 10.01' for 'sum 10.02', see trial-3.log"), table);
    assertTrue(table.contains("Best: 2 ranks") && table.contains("1 shape gave other"), table);
    assertEquals("1x2", best(json(shell.run(tune.formatted("--format json --tolerance 1%")).ok())));
  }

  @Test
  void baselinesThatDisagreeEndTheRun() {
    shell
        .run(TUNE + "--check . sh -c 'echo $JBIND' {ranks}")
        .assertRefused("jbind off and jbind's default disagree: 'off' for 'on,omp:off'");
  }

  @Test
  void aTrialThatPrintsTooMuchIsStoppedAndItsLogIsCut() {
    String program =
        "sh -c 'echo rate 1; test $JBIND != off || { seq 900000; sleep 170; }' {ranks}";
    String table = shell.run(TUNE + "--log-limit 2M --maximize rate " + program).text();
    assertTrue(table.contains("failed, its output passed --log-limit, see trial-2.log"), table);
    assertEquals(
        List.of("rate 1", "1"),
        shell
            .run("head -n 1 saved/*.log; grep -c 'left out' saved/*.log; find saved -size +1025k")
            .lines());
  }

  @Test
  void aFullDiskIsNamedAndNoShapeIsBlamed() {
    assumeTrue(
        shell.run("mkdir saved; unshare -rm mount -t tmpfs none saved").status() == 0,
        "This user cannot mount a small disk");
    String script =
        "mount -t tmpfs -o size=1m none saved; "
            + TUNE
            + "seq {ranks} 900000; echo $?; wc -l <saved/trials.jsonl";
    Result result = shell.run("unshare -rm bash -c " + Shell.quote(script));
    assertEquals(List.of("1", "1"), result.lines());
    assertTrue(result.stderr().contains("saved: No space left on device"), result::toString);
  }

  @Test
  void theSurveyTellsWhetherTeamsMayGrowIntoLentCores() {
    String cpus = shell.twoCores().stream().map(Object::toString).collect(joining(","));
    String list =
        "taskset -c " + cpus + " jbind tune --list --try lend -- jbind run -n {ranks} true";
    Result plain = shell.run(list).ok();
    assertFalse(plain.stdout().contains("lend"), plain::toString);
    assertTrue(plain.stderr().contains("lend is not tried"), plain::toString);
    List<String> dynamic = shell.run("OMP_DYNAMIC=true " + list).quietLines();
    assertEquals(
        List.of("2 1 on,lend:1"),
        dynamic.stream()
            .filter(row -> row.contains("lend"))
            .map(row -> row.replaceAll(" +", " "))
            .toList());
  }

  @Test
  void onlyATerminalShowsProgress() {
    String tune = TUNE + "--maximize rate echo rate {ranks} >/dev/null";
    assertEquals(List.of(), shell.run(tune).quietLines());
    String shown = shell.run("rm -r saved; script -qec " + Shell.quote(tune) + " /dev/null").text();
    assertTrue(
        shown.contains("Trial 4, round 1: 2 ranks of 1 thread, JBIND=on,omp:off: 2.0"), shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jbind tune                                  | say what to tune
          jbind tune --budget soon true               | --budget must be a time
          jbind tune --tolerance 1e-3 true            | needs --check
          jbind tune --link ../input true             | inside the working folder
          TUNE --check E echo {ranks}                 | has the pattern of --check
          TUNE --check 1 seq {ranks} 99999            | narrow it
          jbind tune -o off true                      | must not have off
          jbind tune --ranks 2 true                   | needs {ranks}
          jbind tune --topology cpu true              | say how many ranks
          jbind tune -- srun -n {rank} app            | write {ranks}
          jbind tune -- sbatch job                    | only queues a job
          jbind tune -- true                          | bound no rank
          jbind tune -- no-such-launcher              | status 127
          TUNE --maximize rate echo {ranks}           | no line of the output has the pattern
          TUNE true {ranks} >first; TUNE echo {ranks} | another command
          """)
  void aMistakeIsRefused(String command, String cause) {
    shell.run(command.replace("TUNE", TUNE)).assertRefused(cause);
  }

  @Test
  void theManualsExamplesAreTrue() throws IOException {
    assertEquals(1, shell.checkExamples("tuning.md", ""));
  }
}
