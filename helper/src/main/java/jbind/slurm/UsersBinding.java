package jbind.slurm;

import java.util.ArrayList;
import java.util.List;
import jbind.launch.Inherited;
import jbind.placement.Options;

/**
 * What the user asked of srun itself, which jbind gives way to.
 *
 * @param cpuBind SLURM_CPU_BIND as srun sent it, before slurmd added its automatic masks
 */
public record UsersBinding(String cpuBind, Inherited inherited) {
  /** --threads-per-core also sets "threads", but only limits the hardware threads in use. */
  public boolean bindsCpus() {
    List<String> words = words(cpuBind);
    return !words.isEmpty() && !(limitsThreads() && words.equals(List.of("threads")));
  }

  public boolean limitsThreads() {
    return inherited.get("SLURM_THREADS_PER_CORE").equals("1")
        || inherited.get("SLURM_HINT").equals("nomultithread");
  }

  /** Slurm made "local" mean the memory of its own mask, which must follow the task to ours. */
  public Options memory() {
    List<String> words = words(inherited.get("SLURM_MEM_BIND"));
    if (words.contains("local")) {
      return Options.parse(words.contains("prefer") ? "mem:preferred" : "mem:bind");
    }
    return words.isEmpty() ? Options.NONE : Options.parse("mem:local");
  }

  private static List<String> words(String setting) {
    List<String> words = new ArrayList<>(List.of(setting.split(",", -1)));
    words.removeAll(List.of("", "quiet", "verbose", "sort"));
    return words;
  }
}
