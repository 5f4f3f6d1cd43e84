package jbind.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process. With its start time, in ticks since boot, it outlasts the reuse of its number. */
record Holder(long pid, long started) {
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int START_TIME = 19;

  /** This process's parent, its parent, and so on, as far as procfs shows them. */
  static List<Holder> ancestors() {
    List<Holder> ancestors = new ArrayList<>();
    List<String> stat = stat("self");
    while (!stat.isEmpty()) {
      String pid = stat.get(PARENT);
      stat = stat(pid);
      if (!stat.isEmpty()) {
        ancestors.add(new Holder(Long.parseLong(pid), Long.parseLong(stat.get(START_TIME))));
      }
    }
    return ancestors;
  }

  boolean isAlive() {
    List<String> stat = stat("" + pid);
    return !stat.isEmpty()
        && !stat.get(STATE).equals("Z")
        && stat.get(START_TIME).equals("" + started);
  }

  /** The fields after the name; none if the process is gone. */
  private static List<String> stat(String pid) {
    try {
      String line = Files.readString(Path.of("/proc", pid, "stat"), ISO_8859_1);
      return List.of(line.substring(line.lastIndexOf(')') + 2).split(" ", -1));
    } catch (IOException e) {
      return List.of();
    }
  }
}
