package jbind.hwperf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The node's processes, any of which can end while it is being read. */
public record Processes(Host host) {
  public List<Long> all() {
    List<Long> pids = new ArrayList<>();
    for (String name : host.list("/proc")) {
      if (Character.isDigit(name.charAt(0))) {
        pids.add(Long.parseLong(name));
      }
    }
    return pids;
  }

  List<Long> ofUser(int uid) {
    List<Long> pids = all();
    pids.removeIf(pid -> !belongsTo(pid, uid));
    return pids;
  }

  /** By the real user, which stays while a process acts as another. */
  public boolean belongsTo(long pid, int uid) {
    return readIfAlive("/proc/" + pid + "/status")
        .contains("\nUid:\t" + Integer.toUnsignedString(uid) + "\t");
  }

  /** Empty once the process has ended. */
  public String readIfAlive(String file) {
    try {
      return host.read(file);
    } catch (IOException e) {
      return "";
    }
  }
}
