package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.cluster.Container;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Submits whole jobs as an ordinary user on two nodes of real Slurm. */
abstract class RecordedJobs {
  static final Container CLUSTER = Container.shared();
  static final Slurm SLURM = Slurm.DEFAULT.conf("KillWait=30", "PartitionName=trial Nodes=ALL");

  /** A job that is killed leaves its launch's folder, so each test has a place of its own. */
  private static final String HELPERS =
      """
      set -e; cd "$(<current-test)"; export JBIND_PROFILE_DIR=$PWD
      submit() { sbatch --parsable -o log "$@"; }
      finish() { while [[ $(squeue -hj $1) ]]; do sleep 0.1; done; }
      started() { until jbind report $1 2>/dev/null | grep -q "still running$2"; do sleep 0.1; done; }
      """;

  @BeforeEach
  void startWithoutRecords() {
    CLUSTER.useSlurm(SLURM);
    CLUSTER.user("rm -rf .local/state/jbind; mktemp -d >current-test").ok();
  }

  @AfterEach
  void endJobs() {
    CLUSTER.root("reset-slurm --jobs-only").ok();
  }

  static Result run(String script) {
    return CLUSTER.user(HELPERS + script).ok();
  }

  static void assertHas(String pattern, Result result) {
    assertTrue(result.text().matches("(?s).*" + pattern + ".*"), result::toString);
  }
}
