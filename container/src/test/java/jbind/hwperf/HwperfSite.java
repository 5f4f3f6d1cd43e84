package jbind.hwperf;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.cluster.Cluster;
import jbind.cluster.Slurm;

/** A cluster with the hooks and the filter, as the manual installs them. */
record HwperfSite(Cluster cluster) {
  static final String HOOKS = "/opt/jbind/libexec/jbind/";
  static final String PARANOID = "/proc/sys/kernel/perf_event_paranoid";
  static final Slurm SLURM =
      Slurm.DEFAULT.conf(
          "Prolog=" + HOOKS + "prolog",
          "Epilog=" + HOOKS + "epilog",
          "JobSubmitPlugins=lua",
          "PartitionName=force Nodes=ALL OverSubscribe=FORCE:2",
          "PartitionName=whole Nodes=ALL OverSubscribe=EXCLUSIVE");

  /** For users' scripts. {@code counters} asks the kernel. Binding would only cost time. */
  private static final String PRELUDE =
      """
      set -e
      export JBIND=off
      counters() { perf stat -a -e cpu-clock true 2>/dev/null && echo open || echo closed; }
      export -f counters
      await() { until eval "$1"; do sleep 1; done; }
      ended() { await "[[ -z \\$(squeue -ho %A | grep -x $1) ]]"; }
      batch() {
        local job
        job=$(sbatch --parsable -o job.out "${@:2}" <<<$'#!/bin/bash\\n'"$1")
        ended "$job"
        cat job.out && rm job.out
      }
      """;

  void use(Slurm slurm) {
    cluster.root("ln -sfn /opt/jbind/share/jbind/slurm/job_submit.lua /etc/slurm/").ok();
    cluster.useSlurm(slurm);
  }

  /** What the script prints on both streams. {@code batch SCRIPT OPTION...} runs a whole job. */
  String user(String script) {
    return cluster.user(PRELUDE + "exec 2>&1\n" + script).text();
  }

  void assertRejected(String options, String words) {
    assertHas(words, user("! sbatch -o /dev/null --wrap true " + options));
  }

  /** Waits for the epilogs. A node that they drained fails the test. */
  void assertIdleAndClosed() {
    user("await '[[ -z $(squeue -h) ]]'");
    assertEquals("none", cluster.root("sinfo -ho %E | sort -u").text());
    assertEquals("", cluster.root("ls /run/jbind-hwperf | grep -vx lock; true").text());
  }

  void clean() {
    cluster.resetSlurm();
    cluster.root("rm -rf /etc/jbind/jbind.yaml /run/jbind-hwperf").ok();
  }

  static void assertHas(String words, String text) {
    assertTrue(text.contains(words), () -> "no '" + words + "' in:\n" + text);
  }
}
