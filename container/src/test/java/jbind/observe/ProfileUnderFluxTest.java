package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.testing.Result;
import jbind.testing.SharedFlux;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The option {@code profile} through Flux's plugin, under two brokers. */
class ProfileUnderFluxTest {
  @RegisterExtension static final SharedFlux FLUX = new SharedFlux("flux start -s2");

  private static final String RUN = "JBIND_PROFILE_DIR=$PWD flux run -o jbind=profile ";

  @Test
  void theJobGetsOneSummaryAndKeepsItsStatus() {
    Result job = FLUX.run(RUN + "-N2 -n2 sh -c 'exit $((3 * FLUX_TASK_RANK))'").hasStatus(3);
    assertEquals(1, job.stderr().split("jbind: profile of 2 ranks", -1).length - 1, job::toString);
    assertTrue(job.stderr().contains("1 rank failed"), job::toString);
  }

  /** Flux stops and kills a task by its process group. */
  @Test
  void theCommandStaysInTheTasksProcessGroup() {
    Result job =
        FLUX.run(
            RUN + "-o cpu-affinity=off sh -c 'echo $((PPID - $(cut -d\" \" -f5 /proc/$$/stat)))'");
    assertEquals("0", job.text());
    assertTrue(job.stderr().contains("jbind: profile of 1 rank"), job::toString);
  }
}
