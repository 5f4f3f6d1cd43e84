package jbind.watch;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.os.Procfs;
import jbind.os.Procfs.Stat;
import jbind.rank.RankIdentity;
import jbind.rank.RankRecord;

/** Keeps track of which processes belong to which rank, reading as little as it can. */
final class Census {
  /**
   * A process can become a rank by an exec. Most do so soon after they start, so young ones are
   * read at every scan.
   */
  private static final int YOUNG_SCANS = 4;

  private static final int SCANS_BETWEEN_LOOKS = 8;

  private static final String HELPER = "jbind-profiled";

  private static final class Known {
    int scans;
    Stat stat;
    Optional<RankIdentity> badge = Optional.empty();
    WatchedRank rank;
    boolean placed;
    boolean hasLedToCommand;

    /** The process that keeps a record of it, or 0. */
    int holder;

    Optional<RankIdentity> ofRecord = Optional.empty();
  }

  private final Path proc;
  private final Procfs procfs;
  private Map<Integer, Known> known = new HashMap<>();

  Census(Path proc, Procfs procfs) {
    this.proc = proc;
    this.procfs = procfs;
  }

  /** The ranks alive now, each with its processes. */
  Map<WatchedRank, Map<Integer, Stat>> scan() {
    Map<Integer, Known> alive = new LinkedHashMap<>();
    for (int pid : procfs.processes()) {
      Known process = known.containsKey(pid) ? known.get(pid) : new Known();
      boolean due = process.scans < YOUNG_SCANS || (process.scans + pid) % SCANS_BETWEEN_LOOKS == 0;
      if ((process.rank == null && !due) || refresh(pid, process)) {
        process.scans++;
        alive.put(pid, process);
      }
    }
    known = alive;
    followRecords();
    Map<WatchedRank, Map<Integer, Stat>> ranks = new LinkedHashMap<>();
    known.forEach(
        (pid, process) -> {
          place(pid, process);
          // Watching from inside a rank is not that rank's work.
          if (process.rank != null && !isThisCommand(pid)) {
            ranks.computeIfAbsent(process.rank, rank -> new HashMap<>()).put(pid, process.stat);
          }
        });
    return ranks;
  }

  /** The command is this JVM and the launcher that waits for it. */
  private boolean isThisCommand(int pid) {
    Known self = known.get((int) ProcessHandle.current().pid());
    return self != null && (known.get(pid) == self || pid == self.stat.parent());
  }

  /** False if the process has ended. */
  private boolean refresh(int pid, Known process) {
    Stat before = process.stat;
    process.stat = procfs.stat(pid).orElse(null);
    if (process.stat == null) {
      return false;
    }
    if (before != null && before.started() != process.stat.started()) {
      process.rank = null;
      process.scans = 0;
      process.holder = 0;
      process.ofRecord = Optional.empty();
    }
    if (process.scans < 2 || !before.image().equals(process.stat.image())) {
      process.badge = RankIdentity.of(procfs, pid);
      process.placed = false;
    }
    return true;
  }

  /** The processes that jbind keeps beside profiled ranks. */
  List<Integer> helpers() {
    return known.keySet().stream()
        .filter(pid -> known.get(pid).stat.name().equals(HELPER))
        .toList();
  }

  /** A rank that is profiled and not bound has no variables to be known by. */
  private void followRecords() {
    for (int helper : helpers()) {
      Known holder = known.get(helper);
      RankRecord record =
          holder.hasLedToCommand ? null : RankRecord.keptBy(proc, helper).orElse(null);
      Known command = record == null ? null : known.get(record.pid());
      if (command != null && command.holder == 0) {
        holder.hasLedToCommand = true;
        command.holder = helper;
        command.ofRecord = Optional.of(RankIdentity.of(procfs, record));
        command.placed = false;
      }
    }
  }

  /** A process keeps its rank, or takes its parent's, unless its variables name another. */
  private void place(int pid, Known process) {
    if (process.placed) {
      return;
    }
    process.placed = true;
    Known parent = known.get(process.stat.parent());
    if (parent != null) {
      place(process.stat.parent(), parent);
    }
    WatchedRank outer = process.rank != null || parent == null ? process.rank : parent.rank;
    Optional<RankIdentity> badge = process.badge.or(() -> process.ofRecord);
    if (badge.isEmpty() || (outer != null && outer.badge.equals(badge.get()))) {
      process.rank = outer;
    } else {
      process.rank = new WatchedRank(pid, badge.get(), outer);
    }
    if (process.holder != 0) {
      process.rank.holder = process.holder;
    }
  }
}
