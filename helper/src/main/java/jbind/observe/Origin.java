package jbind.observe;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jbind.input.Text;
import jbind.linux.Procfs;

/**
 * Which rank of which launch a process is, by its innermost launcher.
 *
 * @param launch the same for all its ranks, on every node
 */
public record Origin(String host, String launch, int rank, int size) {
  static final int RANKS = 1 << 18;

  private record Launcher(String name, List<String> id, String rank, String size) {}

  /** Each may run inside those after it, whose variables it passes on. */
  private static final List<Launcher> LAUNCHERS =
      List.of(
          new Launcher(
              "mpirun", List.of("PMIX_NAMESPACE"), "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
          new Launcher("flux", List.of("FLUX_JOB_ID"), "FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
          new Launcher(
              "slurm",
              List.of("SLURM_JOB_ID", "SLURM_STEP_ID"),
              "SLURM_PROCID",
              "SLURM_STEP_NUM_TASKS"));

  /** {@code process} is the {@code jbind measure} that stands for the rank. */
  public static Origin of(Map<String, String> variables, String host, Procfs procfs, int process) {
    int parent = parent(procfs, process);
    boolean split =
        variables.containsKey("JBIND_RANK")
            && !variables.getOrDefault("JBIND_SIZE", "1").equals("1");
    for (int pid = parent; split && pid > 0; pid = parent(procfs, pid)) {
      List<String> words = procfs.arguments(pid);
      if (words.size() > 1
          && ("/" + words.get(0)).endsWith("/jbind")
          && words.get(1).equals("run")) {
        return numbered(host, "run-" + host + "-" + pid, variables, "JBIND_RANK", "JBIND_SIZE");
      }
    }
    for (Launcher launcher : LAUNCHERS) {
      if (variables.containsKey(launcher.rank()) && variables.containsKey(launcher.size())) {
        String id =
            launcher.id().stream()
                .map(name -> variables.getOrDefault(name, ""))
                .collect(Collectors.joining("."));
        return numbered(
            host, launcher.name() + "-" + id, variables, launcher.rank(), launcher.size());
      }
    }
    return split
        ? numbered(host, "run-" + host + "-" + parent, variables, "JBIND_RANK", "JBIND_SIZE")
        : new Origin(host, "run-" + host + "-" + process, 0, 1);
  }

  private static int parent(Procfs procfs, int pid) {
    return procfs.stat(pid).map(Procfs.Stat::parent).orElse(0);
  }

  private static Origin numbered(
      String host, String launch, Map<String, String> variables, String rank, String size) {
    return new Origin(
        host,
        launch,
        Text.number(rank, variables.get(rank), 0, RANKS - 1),
        Text.number(size, variables.get(size), 1, RANKS));
  }
}
