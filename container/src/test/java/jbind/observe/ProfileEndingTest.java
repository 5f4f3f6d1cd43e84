package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import jbind.testing.Mpi;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiled jobs that end badly under the launchers of real MPIs. */
class ProfileEndingTest {
  private static final String HEADINGS = " 2>&1 | grep -o 'profile of.* ranks'";

  @TempDir Path directory;

  private String run(String mpi, String script) {
    Shell shell = Shell.scratch(directory);
    assumeTrue(!shell.run("command -v mpicc." + mpi).stdout().isEmpty(), "needs " + mpi);
    return shell.run(Mpi.SETTINGS + "export JBIND=profile\n" + script).text();
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void anAbortedJobHasASummary(String mpi) {
    assertEquals(
        "profile of 2 ranks",
        run(
            mpi,
            "mpicc.%1$s -o app \"$SOURCES/mpi/uneven.c\"; %1$s -n 2 jbind-exec ./app abort 1"
                    .formatted(mpi)
                + HEADINGS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi --oversubscribe", "mpich -localhost 127.0.0.1"})
  void soHasOneWhoseLauncherGotSigterm(String launcher) {
    assertEquals(
        "profile of 2 ranks",
        run(
            launcher.split(" ", -1)[0],
            """
            { mpirun.%s -n 2 jbind-exec sh -c 'touch runs$JBIND_RANK; exec sleep 100' &
              until [[ -e runs0 && -e runs1 ]]; do sleep 0.05; done; kill $!; wait; }"""
                    .formatted(launcher)
                + HEADINGS));
  }

  /** Hydra's status depends on when its tasks and their pipes end, so jbind must be in neither. */
  @Test
  void underHydraTheCommandIsTheTaskAndNothingElseHoldsItsDescriptors() {
    assertEquals(
        "hydra_pmi_proxy\n0\nprofile of 1 rank",
        run(
            "mpich",
            """
            mpich -n 1 jbind-exec bash -c 'until [[ -s $(echo profiles-*/*/running/*) ]]; do sleep 0.05; done
                cat /proc/$PPID/comm; read -r _ observer <<<$JBIND_RANK_OBSERVER
                for stat in /proc/[0-9]*/stat; do read -r pid _ _ parent _ <$stat
                    [[ $pid == $observer || $parent == $observer ]] && for fd in /proc/$pid/fd/*; do
                        grep -q "^flags.*010000000" ${fd/fd/fdinfo} || readlink $fd; done
                done 2>/dev/null >held; grep -q jbind-samples held &&
                    readlink /proc/$$/fd/{1,2,$PMI_FD} | grep -cFxf held; true' 2>log
            grep -o 'profile of 1 rank' log"""));
  }

  @ParameterizedTest
  @CsvSource({"exit 0, 0", "exit 3, 1"})
  void underHydraTheStatusIsStillKnown(String ending, int failed) {
    assertEquals(
        "\"failed_ranks\":%d,\"killed_ranks\":0,\"ranks_without_status\":0".formatted(failed),
        run(
            "mpich",
            """
            JBIND_PROFILE_SUMMARY=/dev/stderr mpich -n 1 jbind-exec bash -c '%s' 2>&1 |
                grep -o '"failed_ranks.*status":.'"""
                .formatted(ending)));
  }

  /** Slurm kills what is left of a step when the proxy ends, and the launcher here does so too. */
  @Test
  void underSlurmHydrasProxyOutlivesTheSummary() {
    assertEquals(
        "1",
        run(
            "mpich",
            """
            printf '%s\\n' '#!/bin/bash' 'while [[ $1 != *hydra_pmi_proxy* ]]; do shift; done' \\
                'eval "$@"; grep -c size summary.json >seen 2>&1' >remote; chmod +x remote
            export JBIND_PROFILE_SUMMARY=$PWD/summary.json
            mpich -launcher rsh -launcher-exec ./remote -hosts 127.0.0.2 -n 1 env SLURM_JOB_ID=1 jbind-exec /bin/true 2>log
            until [[ -s seen ]]; do sleep 0.05; done; cat seen"""));
  }
}
