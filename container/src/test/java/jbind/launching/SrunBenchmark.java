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
    // The podman service removes the container once this process is gone.
    Runtime.getRuntime().halt(0);
  }

  private static double[] sorted(List<String> lines, String label) {
    return lines.stream()
        .filter(line -> line.startsWith(label))
        .mapToDouble(line -> Long.parseLong(line.substring(label.length())) / 1000.0)
        .sorted()
        .toArray();
  }
}
