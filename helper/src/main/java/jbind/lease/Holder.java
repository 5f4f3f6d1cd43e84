package jbind.lease;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jbind.os.Procfs;

/** The process that holds a lease. Its start time tells it from a later process with its number. */
record Holder(int pid, long started) {
  private static final Procfs PROCFS = new Procfs(Path.of("/proc"));

  /** This process's parent, its parent, and so on, as far as procfs shows them. */
  static List<Holder> ancestors() {
    List<Holder> ancestors = new ArrayList<>();
    Optional<Procfs.Stat> stat = PROCFS.stat((int) ProcessHandle.current().pid());
    while (stat.isPresent()) {
      int pid = stat.get().parent();
      stat = PROCFS.stat(pid);
      stat.ifPresent(parent -> ancestors.add(new Holder(pid, parent.started())));
    }
    return ancestors;
  }

  boolean isAlive() {
    return PROCFS.stat(pid).filter(stat -> stat.started() == started).isPresent();
  }
}
