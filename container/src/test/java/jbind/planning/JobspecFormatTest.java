package jbind.planning;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jbind.testing.Flux;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flux alone carries out what {@code --format jobspec} prints. */
class JobspecFormatTest {
  private static final String SUBMIT =
      """
      flux job attach "$(flux job submit -)" </dev/null | sort -n
      """;

  @TempDir Path directory;

  private List<String> inFlux(String script) throws IOException {
    Flux.assumeFlux();
    // Without the plugin, since a jobspec must do its work with Flux alone.
    try (Flux flux = new Flux(directory, "FLUX_SHELL_RC_PATH= flux start")) {
      return flux.run(
              "set -o pipefail; unset FLUX_SHELL_RC_PATH; submit() { " + SUBMIT + "}\n" + script)
          .lines();
    }
  }

  @Test
  void tasksGetThePlansMasksAndTheExactCommand() throws Exception {
    Files.writeString(
        directory.resolve("task"),
        """
        echo $FLUX_TASK_RANK $(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status) "$@"
        """);
    inFlux(
        """
        for ranks in 1 2 $(($(nproc) + 1)); do
            jbind plan -n $ranks | awk '$1 ~ /^[0-9]+$/ && $2 !~ /rank/ { print $1, $2, "-n é \\"$x\\"" }'
        done >planned
        for ranks in 1 2 $(($(nproc) + 1)); do
            jbind plan -n $ranks --format jobspec -- bash task -n 'é "$x"' | submit
        done >seen
        """);
    List<String> planned = Files.readAllLines(directory.resolve("planned"));
    assertEquals(4 + Runtime.getRuntime().availableProcessors(), planned.size());
    assertEquals(planned, Files.readAllLines(directory.resolve("seen")));
  }

  /** The node is only pretended, so Flux must not try its CPU masks. */
  @Test
  void tasksGetThePlansGpusAndThreads() throws Exception {
    List<String> seen =
        inFlux(
            """
            flux module remove sched-simple 2>/dev/null || flux module remove sched-fluxion-qmanager
            flux module remove -f sched-fluxion-resource
            flux kvs put resource.R="$(flux R encode --cores 0-63 --gpu 0-7)"
            flux module reload resource noverify
            flux module load sched-simple
            for ranks in 4 16; do
                jbind plan --topology mi250x -n $ranks --format jobspec -- \\
                    sh -c 'echo $FLUX_TASK_RANK $CUDA_VISIBLE_DEVICES $OMP_NUM_THREADS' |
                    sed -E 's/("cpu-affinity":)"[^"]*"/\\1"off"/' | submit | sed -n 1,4p
            done
            """);
    assertEquals(
        List.of("0 4,5 16", "1 2,3 16", "2 6,7 16", "3 0,1 16", "0 4 4", "1 4 4", "2 5 4", "3 5 4"),
        seen);
  }
}
