package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.regex.Pattern;
import jbind.testing.Manual;
import jbind.testing.Mpi;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real MPIs, and programs that time their own load balance. */
class ProfileOfMpiTest {
  @TempDir Path directory;

  private String mpi(String script) {
    return Shell.scratch(directory)
        .run(Mpi.SETTINGS + "export JBIND_PROFILE_SUMMARY=summary.json\n" + script)
        .text();
  }

  private static void assertHas(String pattern, String text) {
    assertTrue(Pattern.compile(pattern, Pattern.MULTILINE).matcher(text).find(), text);
  }

  private void compile(String compiler, String arguments) {
    assumeTrue(
        mpi(compiler + " --version >/dev/null 2>&1 || echo no").isEmpty(), "needs " + compiler);
    mpi(compiler + " -o app " + arguments);
  }

  private void compileC(String mpi) {
    compile("mpicc." + mpi, "\"$SOURCES/mpi/uneven.c\"");
  }

  private double balanceIn(String file) {
    return Double.parseDouble(
        mpi("grep -oP '\"load_balance\":\\K[0-9.]+' " + file + " | head -n 1"));
  }

  private void assertAgrees(String mpi, String command) {
    String timed = mpi("JBIND=profile " + mpi + " -n 2 jbind-exec " + command + " 2>log");
    assertEquals(Double.parseDouble(timed), balanceIn("summary.json"), 0.02);
  }

  @ParameterizedTest
  @CsvSource({"openmpi, polling", "openmpi, threads", "mpich, barrier"})
  void inC(String mpi, String how) {
    compileC(mpi);
    assertAgrees(mpi, "sh -c './app " + how + " 1; exit'");
  }

  @ParameterizedTest
  @CsvSource({"openmpi, mpi", "openmpi, mpi_f08", "mpich, mpi", "mpich, mpi_f08"})
  void inFortran(String mpi, String module) {
    compile("mpif90." + mpi, "-DMODULE=" + module + " \"$SOURCES/mpi/uneven.F90\"");
    assertAgrees(mpi, "./app");
  }

  @Test
  void inPython() {
    assumeTrue(mpi("/usr/bin/python3 -c 'import mpi4py' || true").isEmpty(), "needs mpi4py");
    assertAgrees("openmpi", "/usr/bin/python3 \"$SOURCES/applications/uneven.py\"");
  }

  @Test
  void theManualsMeasurementAgreesAndAnOuterProfileSeesTheSame() {
    compileC("mpich");
    String example = Manual.blocks("profiling.md", "Keep each rank's times", "sh");
    String output =
        mpi(
            "export JBIND=profile; mpirun() { mpich \"$@\" barrier 1; }\n"
                + example
                + "jbind report times --format json >report.json");
    double timed =
        Double.parseDouble(
            output.lines().filter(line -> line.startsWith("0.")).findFirst().orElseThrow());
    assertEquals(timed, balanceIn("report.json"), 0.02);
    assertEquals(balanceIn("report.json"), balanceIn("summary.json"), 0.001);
  }

  @Test
  void tuningShowsTheBalanceOfEachShape() {
    compileC("mpich");
    String table =
        mpi(
            """
            jbind tune --ranks 2 -o omp:off,smt:1,mem:local --rounds 3 --profile -- \\
                mpirun.mpich -localhost 127.0.0.1 -n {ranks} jbind-exec ./app barrier 0.1
            """);
    assertHas(" on,\\S+ .* [1-8]\\d% +\\d+% +\\d+% ", table);
    assertHas(" off .* [1-8]\\d% +\\d+% +\\d+%", table);
  }

  @Test
  void anotherToolStillSeesTheCalls() {
    compileC("mpich");
    assertHas(
        "(?s)(tool\n){5}.*\"timed_ranks\":1,",
        mpi(
            """
            mpicc.mpich -shared -fPIC -o tool.so -include mpi.h -include stdio.h -x c - <<<'
              int MPI_Barrier(MPI_Comm all) { fputs("tool\\n", stderr); return PMPI_Barrier(all); }'
            JBIND=profile LD_PRELOAD=$PWD/tool.so jbind-exec ./app barrier 0.01; cat summary.json
            """));
  }

  @Test
  void neitherAnAbortNorARankWithoutTheOptionHoldsTheJob() {
    compileC("openmpi");
    assertEquals("7", mpi("JBIND=profile openmpi -n 2 jbind-exec ./app abort 1 &>log || echo $?"));
    assertHas(
        "profile of only 1 of 2 ranks.*\n.*not all causes are known",
        mpi(
            "openmpi -n 1 env JBIND=profile jbind-exec ./app barrier 0.01 : -n 1 ./app barrier 0.01"));
  }

  @Test
  void aLauncherWithinOneRankIsNotTakenForAProgram() {
    compileC("mpich");
    assertHas(
        "waits in MPI pass for work, since several MPI processes ran within one rank",
        mpi("JBIND=profile jbind-exec mpirun.mpich -localhost 127.0.0.1 -n 2 ./app barrier 0.1"));
  }

  @Test
  void watchShowsACallWhileItLastsEvenForRanksThatAreNotBound() {
    compileC("mpich");
    assertHas(
        "^j\\d+ +0 .* app .* 0\nj\\d+ +1 .* app .* 100\nload balance 50%, communication efficiency 100%",
        mpi(
            """
            trap 'kill $(jobs -p); wait' EXIT
            jbind watch --job j$$ --interval 0.2 >tables &
            JBIND=off,profile mpirun.mpich -localhost 127.0.0.1 -n 2 env SLURM_JOB_ID=j$$ jbind-exec ./app barrier 30 >log 2>&1 &
            timeout 30 sh -c 'until grep -B2 "^load balance 50%, communication efficiency 100%" tables; do sleep 0.05; done'
            """));
  }
}
