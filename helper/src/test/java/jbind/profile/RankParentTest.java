package jbind.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.measure.InShell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A profiled rank behaves as it would without the option, and leaves nothing behind. */
class RankParentTest extends InShell {
  private static final String PROFILED = "JBIND=profile jbind-exec ";
  private static final String LEFT = "find . -path './profiles-*/*'";

  @Test
  void theCommandKeepsItsArgumentsDescriptorsAndEnd() throws Exception {
    script(
        "app",
        "printf '[%s]' \"$@\" \"$(cat)\" \"$(cat <&3)\"; grep SigBlk /proc/self/status; exit 3");
    String call = "./app 'a  b' '' <<<in 3<<<three 2>/dev/null || echo $?";
    assertEquals(sh(call), sh(PROFILED + call));
    assertEquals(
        "-11",
        sh(
            "ulimit -c 0; JBIND=profile python3 -c \"import subprocess as s; "
                + "print(s.call(['jbind-exec', 'sh', '-c', 'kill -SEGV \\$\\$'], stderr=s.DEVNULL))\""));
  }

  /** A leading minus signals the whole process group, as schedulers and terminals do. */
  @ParameterizedTest
  @ValueSource(strings = {"", "-"})
  void aSignalArrivesOnce(String group) throws Exception {
    script(
        "app",
        """
        exec python3 -c "from signal import *
        pthread_sigmask(SIG_BLOCK, [SIGRTMIN]); open('ready', 'w'); sigwait([SIGRTMIN])
        print(sigtimedwait([SIGRTMIN], 0.4))\"""");
    assertEquals(
        "None",
        sh(
            "JBIND=profile setsid jbind-exec ./app 2>log & await '[[ -e ready ]]'; kill -RTMIN -- "
                + group
                + "$!; wait $!"));
  }

  @Test
  void onlyTheOptionPreloadsAndTheUsersLibraryStaysOutOfTheCache() throws Exception {
    assertHas(
        "\\Anone\n/\\S+/jbind_preload.so:libm.so.6\n/\\S+/jbind_preload.so:libz.so.1\\z",
        sh(
            """
            env -u LD_PRELOAD jbind-exec printenv LD_PRELOAD || echo none
            LD_PRELOAD=libm.so.6 %1$s printenv LD_PRELOAD 2>log; ls jbind-* >before
            LD_PRELOAD=libz.so.1 %1$s printenv LD_PRELOAD 2>log; ls jbind-* | diff before -
            """
                .formatted(PROFILED)));
  }

  @Test
  void aProgramWithoutMpiGetsOneSummaryAndItsFile() throws Exception {
    script("app", "exec python3 -c \"b'x' * ($JBIND_RANK * 100 << 20)\"");
    assertHas(
        "(?s)\\Ajbind: profile of 2 ranks on 1 node.*\n\\{.*\"load_balance\":null,.*\"memory_bytes\":1\\d{8},.*\\}\\z",
        sh("JBIND_PROFILE_SUMMARY=s.json jbind run -n 2 -o profile ./app; cat s.json; " + LEFT));
  }

  @Test
  void aRankThatStartsRanksLeavesTheSummaryToThem() throws Exception {
    assertEquals(
        "jbind: profile of 2 ranks",
        sh(PROFILED + "jbind run -n 2 true 2>&1 | grep -o '.*profile of . ranks*'"));
  }

  @Test
  void aKilledParentTakesItsCommandAlongAndStillCounts() throws Exception {
    script(
        "app",
        """
        touch runs$JBIND_RANK; until [[ -e runs0 ]]; do sleep 0.05; done
        [[ $JBIND_RANK == 0 ]] || { echo $$ >pid; kill -9 $PPID; exec sleep 600; }
        until [[ -s pid && ! -e /proc/$(<pid)/exe ]]; do sleep 0.05; done""");
    assertHas(
        "(?s)\\Ajbind: profile of 2 ranks.*CPU time unknown: 1 rank ended by SIGKILL.*\n137\\z",
        sh("jbind run -n 2 -o profile ./app || echo $?; " + LEFT));
  }

  @Test
  void aProgramBuiltWithAddressSanitizerStillRuns() throws Exception {
    assertEquals(
        "0",
        sh(
            "echo 'int main(void) {}' | cc -fsanitize=address -x c -o app -; ASAN_OPTIONS=detect_leaks=0 "
                + PROFILED
                + "./app 2>log; echo $?"));
  }
}
