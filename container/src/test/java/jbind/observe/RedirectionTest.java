package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import jbind.testing.Mpi;
import jbind.testing.Shell;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unusual ways of calling a real MPI. rank/preload/test has more, on a small stand-in. */
class RedirectionTest {
  @TempDir Path directory;

  private Shell shell() {
    return Shell.scratch(directory)
        .with("JBIND", "profile")
        .with("JBIND_PROFILE_SUMMARY", "summary.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jbind_preload.so", "jbind_lending.so"})
  void theLibrariesDefineNothingOfMpiOrOpenMp(String library) {
    Path file = Shell.BUILD.resolve("lib/jbind").resolve(library);
    assertEquals(
        List.of("__asan_default_options", "__gmon_start__"),
        shell().run("LC_ALL=C nm -Dj --defined-only " + Shell.quote(file)).lines());
  }

  /** The program reads its own record from within MPI, and prints whether that call is timed. */
  @ParameterizedTest
  @CsvSource({
    "openmpi, '', '', world",
    "openmpi, '', '', exception",
    "openmpi, '', ./tool.so:, world",
    "mpich, '', '', session",
    "mpich, -pg, '', jump",
    "mpich, -fsanitize=address, '', exception"
  })
  void callsAreSeen(String mpi, String flags, String inFront, String how) {
    List<String> lines =
        shell()
            .run(
                Mpi.SETTINGS
                    + """
                    mpicxx.%1$s -DOMPI_SKIP_MPICXX %2$s -o app "$SOURCES/mpi/ways_out.cc"
                    mpicc.%1$s -shared -fPIC -o tool.so -include mpi.h -x c - <<<'
                      int MPI_Init(int *count, char ***words) { return PMPI_Init(count, words); }
                      int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm all) {
                        return PMPI_Send(data, count, type, to, tag, all); }'
                    export ASAN_OPTIONS=detect_leaks=0
                    %1$s -n 1 setarch -R jbind-exec sh -c 'LD_PRELOAD=%3$s$LD_PRELOAD exec ./app %4$s' 2>log
                    cat summary.json
                    """
                        .formatted(mpi, flags, inFront, how))
            .lines();
    assertEquals("in 1, out 0, in 1, out 0, ", lines.get(0));
    assertTrue(String.join("\n", lines).contains("\"timed_ranks\":1,"), lines::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "gcc -Wl,-z,now", "clang"})
  void everyOpenMpConstructComputesTheSame(String compiler) {
    List<String> lines =
        shell()
            .run(
                Mpi.SETTINGS
                    + compiler
                    + """
                     -O1 -fopenmp -o app "$SOURCES/mpi/constructs.c"
                    ./app; jbind run -n 1 ./app 2>log
                    jbind run -n 1 env LD_PRELOAD=%s ./app 2>log
                    """
                        .formatted(Shell.quote(Shell.BUILD.resolve("lib/jbind/jbind_lending.so"))))
            .lines();
    assertEquals(Collections.nCopies(3, "21050 6031280 54621"), lines);
  }
}
