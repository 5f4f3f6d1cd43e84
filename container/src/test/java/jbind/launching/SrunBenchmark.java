package jbind.launching;

import java.util.List;
import jbind.cluster.Cluster;
import jbind.cluster.Container;
import jbind.cluster.Slurm;

/** Run by bench/srun. srun and slurmstepd read plugstack.conf at each step, so cases take turns. */
public final class SrunBenchmark {
  private static final String ROUNDS =
      """
      conf=/etc/slurm/plugstack.conf; plugin=$(<$conf)
      step() {
          echo "$2" >$conf
          start=${EPOCHREALTIME/./}; srun -n1 true; echo "$1 $((${EPOCHREALTIME/./} - start))"
      }
      declare -f step >/tmp/step; export conf plugin
      salloc -Q -N1 --exclusive bash -ec '. /tmp/step; srun -n1 printenv JBIND_ACTIVE >/dev/null
          for _ in {1..150}; do step without ""; step with "$plugin"; done'
      """;

  /** The controller's log has the times of a job's start and end, to the millisecond. */
  private static final String BATCH_ROUNDS =
      """
      cd /tmp
      for _ in {1..15}; do for option in "" --jbind=profile; do
          id=$(sbatch --parsable -o /dev/null $option --wrap true)
          while [[ $(squeue -hj $id) ]]; do sleep 0.5; done
          at() { date +%s%6N -d "$(grep -h "$1" /run/slurm/ctld.log | tail -n 1 | cut -c2-24)"; }
          echo "sbatch$option $(($(at "JobId=$id done") - $(at "\\(Allocate\\|Started\\) JobId=$id ")))"
      done; done
      """;

  private SrunBenchmark() {}

  public static void main(String[] args) {
    Cluster cluster = Container.shared();
    cluster.useSlurm(Slurm.DEFAULT);
    List<String> lines = cluster.root(ROUNDS).ok().lines();
    double[] without = sorted(lines, "without ");
    double[] with = sorted(lines, "with ");
    double added = with[with.length / 2] - without[without.length / 2];
    double noise = without[3 * without.length / 4] - without[without.length / 4];
    System.out.printf(
        "srun true, cached %.2f ms, no plugin %.2f ms: %+.2f ms against an interquartile range of %.2f: %s%n",
        with[with.length / 2],
        without[without.length / 2],
        added,
        noise,
        added <= noise ? "ok" : "MISSED");
    printBatch(cluster.root(BATCH_ROUNDS).ok().lines());
    // The podman service removes the container once this process is gone.
    Runtime.getRuntime().halt(0);
  }

  private static void printBatch(List<String> lines) {
    double[] plain = sorted(lines, "sbatch ");
    double[] profiled = sorted(lines, "sbatch--jbind=profile ");
    double added = profiled[profiled.length / 2] - plain[plain.length / 2];
    System.out.printf(
        "sbatch of true, profiled %.0f ms, plain %.0f ms: %+.0f ms, at most 300: %s%n",
        profiled[profiled.length / 2],
        plain[plain.length / 2],
        added,
        added <= 300 ? "ok" : "MISSED");
  }

  private static double[] sorted(List<String> lines, String label) {
    return lines.stream()
        .filter(line -> line.startsWith(label))
        .mapToDouble(line -> Long.parseLong(line.substring(label.length())) / 1000.0)
        .sorted()
        .toArray();
  }
}
