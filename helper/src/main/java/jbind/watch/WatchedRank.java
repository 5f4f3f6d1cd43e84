package jbind.watch;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jbind.base.IdSet;
import jbind.base.Text;
import jbind.os.Procfs;
import jbind.os.Procfs.Stat;
import jbind.os.Procfs.Task;
import jbind.rank.RankIdentity;
import jbind.rank.RankRecord;

/** One rank's processes, and what they did between the last two looks. */
final class WatchedRank {
  final int pid;
  final RankIdentity badge;

  /** The rank that started this one through a nested {@code jbind run}, or null. */
  final WatchedRank outer;

  /** The process that keeps its record; 0 unless it is profiled. */
  int holder;

  /** The record at the last two looks, or null. */
  RankRecord record;

  private RankRecord recordBefore;

  String command = "";
  int threads;

  /**
   * The lower count of the last two looks, so that a thread that woke for a moment does not count.
   */
  int runnable;

  IdSet mask = IdSet.EMPTY;

  /** These are null until they have been measured. */
  Double busyCpus;

  Double preemptionsPerSecond;
  Long memoryBytes;
  Long remoteBytes;

  /** The number of the sample that last read the memory. */
  long memorySample = Long.MIN_VALUE;

  private Map<Integer, Stat> processes = Map.of();
  private Map<Integer, Long> preemptionsByThread = Map.of();
  private int runnableBefore;

  WatchedRank(int pid, RankIdentity badge, WatchedRank outer) {
    this.pid = pid;
    this.badge = badge;
    this.outer = outer;
  }

  int processCount() {
    return processes.size();
  }

  void look(Procfs procfs, Map<Integer, Stat> now, double seconds) {
    Set<Integer> parents = new HashSet<>();
    now.values().forEach(stat -> parents.add(stat.parent()));
    Map<Integer, Long> counts = new HashMap<>();
    Set<String> firstsMasks = new HashSet<>();
    Set<String> workersMasks = new HashSet<>();
    long preemptions = 0;
    int runnableNow = 0;
    for (int process : now.keySet()) {
      Stat stat = now.get(process);
      // An idle parent, such as a wrapper script, keeps its whole mask whatever the program does.
      boolean works =
          !parents.contains(process)
              || stat.ticks() > processes.getOrDefault(process, stat).ticks();
      for (int tid : stat.threads() == 1 ? new int[] {process} : procfs.tasks(process)) {
        Task task = procfs.task(process, tid).orElse(null);
        if (task == null) {
          continue;
        }
        counts.put(tid, task.preemptions());
        preemptions += Math.max(0, task.preemptions() - preemptionsByThread.getOrDefault(tid, 0L));
        runnableNow += task.runnable() ? 1 : 0;
        if (works) {
          workersMasks.add(task.cpus());
        }
        if (process == pid) {
          firstsMasks.add(task.cpus());
        }
      }
    }
    if (!processes.isEmpty()) {
      busyCpus = Math.max(0, ticks(now) - ticks(processes)) / seconds / Procfs.TICKS_PER_SECOND;
      preemptionsPerSecond = preemptions / seconds;
    }
    mask = smaller(union(firstsMasks), union(workersMasks));
    command =
        Text.oneLine(
            Collections.max(now.values(), (a, b) -> Long.compare(a.ticks(), b.ticks())).name());
    threads = counts.size();
    runnable = Math.min(runnableBefore, runnableNow);
    runnableBefore = runnableNow;
    preemptionsByThread = counts;
    processes = now;
  }

  void readRecord(Path proc) {
    recordBefore = record;
    record = holder == 0 ? null : RankRecord.keptBy(proc, holder).orElse(null);
  }

  /** The time between the last two looks in which MPI was running; 0 unless that is known. */
  double spanSeconds() {
    boolean known = record != null && recordBefore != null && record.isTimed();
    return known ? Math.max(0, record.spanNs() - recordBefore.spanNs()) / 1e9 : 0;
  }

  /** The part of a known span that was outside MPI calls. */
  double usefulSeconds() {
    double mpi = Math.max(0, record.mpiNs() - recordBefore.mpiNs()) / 1e9;
    return Math.max(0, spanSeconds() - mpi);
  }

  void readMemory(Procfs procfs, long sample) {
    long all = 0;
    long remote = 0;
    for (int process : processes.keySet()) {
      for (Map.Entry<Integer, Long> node : procfs.memory(process).entrySet()) {
        all += node.getValue();
        remote += badge.mems().contains(node.getKey()) ? 0 : node.getValue();
      }
    }
    memorySample = sample;
    memoryBytes = all > 0 ? all : null;
    remoteBytes = all > 0 && !badge.mems().isEmpty() ? remote : null;
  }

  private static long ticks(Map<Integer, Stat> processes) {
    return processes.values().stream().mapToLong(Stat::ticks).sum();
  }

  private static IdSet union(Set<String> masks) {
    return IdSet.parse("a thread's mask", String.join(",", masks));
  }

  /** An empty mask is that of processes that have just ended. */
  private static IdSet smaller(IdSet first, IdSet second) {
    return second.isEmpty() || (!first.isEmpty() && first.size() < second.size()) ? first : second;
  }
}
