package jbind.watch;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jbind.base.Text;
import jbind.os.Procfs;
import jbind.profile.Efficiency;
import jbind.rank.RankRecord;

/** Samples a node's bound or profiled ranks. It only reads, so it cannot disturb them. */
public final class Watch {
  /** Reading where memory lies is slow, so ranks take turns within this share of the time. */
  private static final double MEMORY_SHARE = 0.005;

  private static final int SAMPLES_BETWEEN_MEMORY_READS = 5;
  private static final double IDLE_CPUS = 0.05;

  private final Path proc;
  private final Procfs procfs;
  private final Census census;
  private final LiveAccounts accounts;
  private final String job;
  private long samples;
  private double memorySeconds;

  /** An empty {@code job} is any job, or none. */
  public Watch(Path proc, String job) {
    this.proc = proc;
    procfs = new Procfs(proc);
    census = new Census(proc, procfs);
    accounts = new LiveAccounts(proc);
    this.job = job;
  }

  /**
   * Looks at every rank once.
   *
   * @param seconds since the last sample
   * @param allMemory whether to read every rank's memory, however long it takes
   */
  public Sample sample(double seconds, boolean allMemory) {
    List<WatchedRank> ranks = new ArrayList<>();
    Set<WatchedRank> outers = new HashSet<>();
    census
        .scan()
        .forEach(
            (rank, processes) -> {
              if (rank.badge.isOf(job)) {
                rank.look(procfs, processes, seconds);
                ranks.add(rank);
                outers.add(rank.outer);
              }
            });
    // A rank that only waits for the ranks that it started would spoil the balance.
    ranks.removeIf(
        rank -> outers.contains(rank) && (rank.busyCpus == null || rank.busyCpus < IDLE_CPUS));
    ranks.removeIf(rank -> rank.mask.isEmpty());
    ranks.forEach(rank -> rank.readRecord(proc));
    readMemory(ranks, seconds, allMemory);

    Map<Integer, Double> demand = new HashMap<>();
    for (WatchedRank rank : ranks) {
      for (int cpu : rank.mask.toArray()) {
        demand.merge(cpu, (double) rank.runnable / rank.mask.size(), Double::sum);
      }
    }
    ranks.sort(
        Comparator.comparing((WatchedRank rank) -> rank.badge.job())
            .thenComparingInt(rank -> rank.badge.rank())
            .thenComparingInt(rank -> rank.pid));
    DoubleSummaryStatistics use =
        ranks.stream()
            .filter(rank -> rank.busyCpus != null)
            .mapToDouble(rank -> rank.busyCpus)
            .summaryStatistics();
    return new Sample(
        Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
        use.getMax() > 0 ? round(use.getAverage() / use.getMax()) : null,
        efficiency(ranks),
        ranks.stream().map(rank -> describe(rank, demand)).toList(),
        accounts.of(
            census.helpers(),
            ranks.stream()
                .filter(rank -> rank.record != null)
                .map(rank -> rank.record.launch())
                .collect(Collectors.toSet())));
  }

  private static Efficiency efficiency(List<WatchedRank> ranks) {
    List<WatchedRank> timed = ranks.stream().filter(rank -> rank.spanSeconds() > 0).toList();
    if (timed.stream().map(rank -> rank.record.launch()).distinct().count() != 1
        || timed.size() < Math.min(2, timed.get(0).record.size())) {
      return Efficiency.UNKNOWN;
    }
    DoubleSummaryStatistics useful =
        timed.stream().mapToDouble(WatchedRank::usefulSeconds).summaryStatistics();
    double elapsed = timed.stream().mapToDouble(WatchedRank::spanSeconds).max().orElseThrow();
    return Efficiency.ofOneNode(useful.getAverage(), useful.getMax(), elapsed);
  }

  private void readMemory(List<WatchedRank> ranks, double seconds, boolean all) {
    samples++;
    memorySeconds = Math.min(memorySeconds, 0) + seconds * MEMORY_SHARE;
    ranks.sort(Comparator.comparingLong(rank -> rank.memorySample));
    for (WatchedRank rank : ranks) {
      if (all
          || (memorySeconds > 0 && rank.memorySample <= samples - SAMPLES_BETWEEN_MEMORY_READS)) {
        long start = System.nanoTime();
        rank.readMemory(procfs, samples);
        memorySeconds -= (System.nanoTime() - start) / 1e9;
      }
    }
  }

  /** {@code demand} has the runnable threads that each CPU can expect, from all ranks. */
  private static Sample.RankSample describe(WatchedRank rank, Map<Integer, Double> demand) {
    int cpus = rank.mask.size();
    long competing = Math.round(Arrays.stream(rank.mask.toArray()).mapToDouble(demand::get).sum());
    boolean oversubscribed = rank.runnable > 0 && competing > cpus;
    boolean shrunk = cpus < rank.badge.cpus().size();
    List<String> warnings = new ArrayList<>();
    if (oversubscribed) {
      String others = competing > rank.runnable ? ", counting other ranks'" : "";
      warnings.add(
          "is oversubscribed: "
              + competing
              + " runnable threads on "
              + Text.count(cpus, "CPU")
              + others);
    }
    if (shrunk) {
      warnings.add(
          "has a mask that has shrunk since launch, from CPUs "
              + rank.badge.cpus()
              + " to "
              + rank.mask
              + "; check OMP_PLACES, OMP_PROC_BIND and KMP_AFFINITY");
    }
    RankRecord record = rank.record;
    boolean timed = record != null && record.isTimed();
    boolean lends = record != null && record.lends();
    double span = rank.spanSeconds();
    return new Sample.RankSample(
        rank.badge.job(),
        rank.badge.rank(),
        rank.pid,
        rank.command,
        rank.badge.cpus().toString(),
        rank.mask.toString(),
        cpus,
        rank.busyCpus == null ? null : round(100 * rank.busyCpus),
        rank.processCount(),
        rank.threads,
        rank.runnable,
        rank.preemptionsPerSecond == null ? null : round(rank.preemptionsPerSecond),
        rank.memoryBytes,
        rank.remoteBytes,
        oversubscribed,
        shrunk,
        record == null ? null : record.launch(),
        span > 0 ? round(100 * (1 - rank.usefulSeconds() / span)) : null,
        timed ? round(Math.max(0, record.spanNs() - record.mpiNs()) / 1e9) : null,
        timed ? round(record.mpiNs() / 1e9) : null,
        lends ? round(record.lentNs() / 1e9) : null,
        lends ? round(record.borrowedNs() / 1e9) : null,
        warnings);
  }

  private static double round(double value) {
    return Math.round(100 * value) / 100.0;
  }
}
