package jbind.cluster;

import java.util.ArrayList;
import java.util.List;

/**
 * A Slurm configuration for {@link Cluster#useSlurm}, as changes to {@link #DEFAULT}.
 *
 * <p>The default has one partition, {@code shared}, of nodes with the features {@code
 * hwperf,nohwperf,fast}; cores as the unit of allocation; {@code PrologFlags=Alloc}; and jbind's
 * plugin as {@code required}. container/node/start-slurm has every line.
 */
public record Slurm(List<String> arguments) {
  public static final Slurm DEFAULT = new Slurm(List.of());

  /** Lines of slurm.conf. Each replaces the default line with its key, or its partition's name. */
  public Slurm conf(String... lines) {
    return with("--slurm", lines);
  }

  /** Lines of cgroup.conf. Each replaces the default line with its key. */
  public Slurm cgroup(String... lines) {
    return with("--cgroup", lines);
  }

  public Slurm gres(String... lines) {
    return with("--gres", lines);
  }

  public Slurm plugstack(String... lines) {
    return with("--plugstack", lines);
  }

  /** Further words for each NodeName line. */
  public Slurm node(String words) {
    return with("--node", words);
  }

  /** The arguments of jbind's line in plugstack.conf. */
  public Slurm plugin(String words) {
    return with("--plugin", words);
  }

  public Slurm withoutPlugin() {
    return plugin("absent");
  }

  /**
   * In the guest, four stand-in NVIDIA GPUs, where GPU i is beside domain 3 - i. They cover
   * /proc/driver until another configuration is used.
   */
  public Slurm gpus() {
    return with("--gpus", "on");
  }

  private Slurm with(String option, String... values) {
    List<String> more = new ArrayList<>(arguments);
    for (String value : values) {
      more.add(option);
      more.add(value);
    }
    return new Slurm(List.copyOf(more));
  }
}
