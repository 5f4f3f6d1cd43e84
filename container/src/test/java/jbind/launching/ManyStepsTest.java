package jbind.launching;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import jbind.cluster.Cluster;
import jbind.cluster.Container;
import jbind.cluster.Slurm;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;

class ManyStepsTest {
  private static final String LEFT_OVER =
      "until [[ -z $(squeue -h) && -z $(pgrep slurmstepd) ]]; do sleep 0.2; done; pgrep -u user1 | wc -l; ls /dev/shm/jbind-42001 | wc -l";

  @Test
  void fiveHundredStepsAreAllBoundAndLeaveNothingBehind() {
    Cluster cluster = Container.shared();
    cluster.useSlurm(Slurm.DEFAULT);
    cluster.root("rm -rf /dev/shm/jbind-42001").ok();
    String task = "sh -c 'echo $JBIND_ACTIVE $(ls /proc/self/fd)'";
    String unbound = cluster.user("srun --jbind=off -n1 " + task).ok().text();
    String steps = "for _ in {1..500}; do srun -n1 " + task + "; done";
    assertEquals(
        "500 1 " + unbound,
        cluster
            .run(
                "user1",
                Duration.ofMinutes(10),
                "salloc -Q -n1 bash -c " + Shell.quote(steps) + " | uniq -c")
            .ok()
            .text());
    // The cache holds the lock, the snapshot and one plan.
    assertEquals("0\n3", cluster.root(LEFT_OVER).ok().text());
  }
}
