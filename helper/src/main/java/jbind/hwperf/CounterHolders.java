package jbind.hwperf;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** A user's processes that hold a counter, which goes on counting after the sysctl is restored. */
record CounterHolders(Host host, int uid) {
  private static final List<String> COUNTERS =
      List.of(
          "anon_inode:[perf_event]",
          "anon_inode:[i915_perf]",
          "anon_inode:[xe_oa]",
          "anon_inode:[xe_eu_stall]");
  private static final int ROUNDS = 50;
  private static final Duration ROUND = Duration.ofMillis(200);

  /** Root needs no grant, and its holders are the site's own collectors. */
  List<Long> find() {
    List<Long> pids = new ArrayList<>();
    if (uid != 0) {
      for (long pid : new Processes(host).ofUser(uid)) {
        if (holds(pid)) {
          pids.add(pid);
        }
      }
    }
    return pids;
  }

  /** Returns those that were killed. It looks again, since a holder can fork meanwhile. */
  Set<Long> kill() throws IOException {
    Set<Long> killed = new TreeSet<>();
    List<Long> left = find();
    for (int round = 0; !left.isEmpty(); round++) {
      if (round == ROUNDS) {
        throw new IOException("processes " + left + " hold counters and survive SIGKILL");
      }
      for (long pid : left) {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        thaw(pid);
      }
      killed.addAll(left);
      LockSupport.parkNanos(ROUND.toNanos());
      left = find();
    }
    return killed;
  }

  /** Slurm suspends a job with the freezer, which under cgroup v1 holds back even SIGKILL. */
  private void thaw(long pid) {
    try {
      host.write("/sys/fs/cgroup/freezer/cgroup.procs", Long.toString(pid));
    } catch (IOException e) {
      // There is no such freezer, or the process has ended.
    }
  }

  /** A thread can have descriptors of its own, and a mapped buffer needs none. */
  private boolean holds(long pid) {
    String tasks = "/proc/" + pid + "/task/";
    boolean mapsRead = false;
    for (String thread : host.list(tasks)) {
      for (String descriptor : host.list(tasks + thread + "/fd")) {
        if (COUNTERS.contains(target(tasks + thread + "/fd/" + descriptor))) {
          return true;
        }
      }
      // Threads share one map, but one that has ended shows none.
      if (!mapsRead) {
        Path file = host.path(tasks + thread + "/maps");
        try (BufferedReader maps = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1)) {
          for (String line = maps.readLine(); line != null; line = maps.readLine()) {
            if (line.endsWith(" " + COUNTERS.get(0))) {
              return true;
            }
            mapsRead = true;
          }
        } catch (IOException e) {
          // The thread ended meanwhile.
        }
      }
    }
    return false;
  }

  private String target(String link) {
    try {
      return Files.readSymbolicLink(host.path(link)).toString();
    } catch (IOException | RuntimeException e) {
      return ""; // Closed meanwhile.
    }
  }
}
