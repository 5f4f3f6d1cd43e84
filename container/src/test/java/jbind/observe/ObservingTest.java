package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.cluster.Cluster;
import jbind.cluster.Guest;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Measuring and watching under real Slurm, as an ordinary user, on four NUMA domains. */
class ObservingTest {
  private static final String MEASURE = " jbind measure -e task-clock --output counts -- true";
  private final Cluster cluster = Guest.shared();

  @BeforeEach
  void idle() {
    cluster.useSlurm(Slurm.DEFAULT);
  }

  @AfterEach
  void undo() {
    cluster.root("sysctl kernel.perf_event_paranoid=3").ok();
    cluster.user("rm -rf counts ready").ok();
  }

  @Test
  void closedCountersPointToHwperf() {
    Result closed = cluster.user("srun -n1" + MEASURE).hasStatus(1);
    assertTrue(closed.stderr().contains("--exclusive --constraint=hwperf"), closed::toString);
  }

  @Test
  void eachTaskIsMeasuredOnItsOwnCpus() {
    cluster.root("sysctl kernel.perf_event_paranoid=2").ok();
    List<String> lines =
        cluster.user("srun --exclusive -n2" + MEASURE + " && jbind report counts").lines();
    assertTrue(
        lines.get(1).matches("slurm-\\d+\\.0 +0 +\\S+ +0\\S* +ok +[\\d.]+ +[\\d.]+"),
        lines::toString);
    assertTrue(
        lines.get(2).matches("slurm-\\d+\\.0 +1 +\\S+ +[1-9]\\S* +ok +[\\d.]+ +[\\d.]+"),
        lines::toString);
  }

  @Test
  void watchSeesMemoryOnAnotherNumaNode() {
    Result watched =
        cluster.user(
            """
            srun -n1 numactl --membind=3 bash -c 'echo $SLURM_JOB_ID >ready; exec sleep 600' >&2 &
            until [[ -s ready ]]; do kill -0 $! || exit; sleep 0.5; done
            jbind watch --once --job "$(<ready)"
            """);
    assertTrue(
        watched.lines().get(1).matches("\\d+\\.0 +0 .* sleep .* MiB, (9\\d|100)%"),
        watched::toString);
  }
}
