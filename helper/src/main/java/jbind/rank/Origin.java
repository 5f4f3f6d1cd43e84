package jbind.rank;

import java.util.List;
import java.util.Map;
import jbind.base.Text;
import jbind.os.Procfs;

/**
 * Which rank of which launch a process is, by its innermost launcher.
 *
 * @param launch the same for all its ranks, on every node
 */
public record Origin(String host, String launch, int rank, int size) {
  public static final int RANKS = 1 << 18;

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
    for (Launcher launcher : Launcher.ALL) {
      if (launcher.started(variables)) {
        String id = launcher.id().isEmpty() ? Launcher.job(variables) : launcher.idIn(variables);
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
    int number = Text.number(rank, variables.get(rank), 0, RANKS - 1);
    // PALS may not say how many ranks there are.
    String count = variables.getOrDefault(size, "" + (number + 1));
    return new Origin(host, launch, number, Text.number(size, count, 1, RANKS));
  }
}
