package jbind.job;

import static jbind.account.Use.IDLE;
import static jbind.account.Use.SERIAL;
import static jbind.account.Use.UNEXPLAINED;
import static jbind.account.Use.UNUSED;
import static jbind.account.Use.USEFUL;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jbind.account.GpuLoad;
import jbind.account.Use;

/** Adds up the accounts of a job's launches, and holds them against what the job was given. */
public final class JobAccount {
  /** A launch is charged these on all its cores, however few threads it has. */
  private static final List<Use> ON_ALL_CORES =
      List.of(Use.FILES, Use.PAGING, IDLE, Use.START_UP, UNEXPLAINED);

  private static final String STARVED = "gpu-starved";

  private final JobRun job;
  private final Map<Use, Double> coreSeconds = new EnumMap<>(Use.class);
  private final Map<String, Double> gpuShares;

  public JobAccount(JobRun job) {
    this.job = job;
    for (Entry step : job.steps) {
      Entry.Figures figures = step.figures();
      for (Use use : Use.values()) {
        add(use, step.cores() * step.seconds() * figures.share(use));
      }
    }
    job.script.ifPresent(this::addScript);
    double rest = Math.max(0, job.cores() * job.seconds - total());
    if (job.facts.isCovered()) {
      add(job.isWhole() ? UNUSED : UNEXPLAINED, rest);
    }
    gpuShares = divideGpuTime();
  }

  private void add(Use use, double seconds) {
    coreSeconds.merge(use, Math.max(0, seconds), Double::sum);
  }

  private double total() {
    return coreSeconds.values().stream().mapToDouble(seconds -> seconds).sum();
  }

  /**
   * A script has all the job's cores on its node, but counts only for as many as it had threads.
   */
  private void addScript(Entry script) {
    List<Entry> within = job.steps.stream().filter(job::isWithinScript).toList();
    int own = job.coresOfScript();
    double left = own * script.seconds();
    for (Use use : Use.values()) {
      double seconds =
          script.coreSeconds(use)
              * (ON_ALL_CORES.contains(use) ? (double) own / Math.max(1, script.cores()) : 1);
      seconds -=
          within.stream()
              .mapToDouble(step -> use == USEFUL ? busySeconds(step) : step.coreSeconds(use))
              .sum();
      // While its steps run, a script waits for them.
      if (use != SERIAL && use != UNUSED && (use != IDLE || job.steps.isEmpty())) {
        add(use, seconds);
        left -= Math.max(0, seconds);
      }
    }
    add(SERIAL, job.steps.isEmpty() ? Math.min(left, script.coreSeconds(SERIAL)) : 0);
  }

  private static double busySeconds(Entry step) {
    return Objects.requireNonNullElse(step.figures().cpuSeconds(), step.cores() * step.seconds());
  }

  public double share(Use use) {
    return total() > 0
        ? Math.round(1e4 * coreSeconds.getOrDefault(use, 0.0) / total()) / 1e4
        : use == UNEXPLAINED ? 1 : 0;
  }

  /** The core time that the shares are of. */
  public double coreSeconds() {
    return Math.min(total(), job.cores() * job.seconds);
  }

  /** By each use's word. One that no launch could measure is null. */
  public Map<String, Double> shares() {
    List<Entry.Figures> all = job.launches().stream().map(Entry::figures).toList();
    Map<String, Double> shares = new LinkedHashMap<>();
    for (Use use : Use.values()) {
      boolean isKnown =
          share(use) > 0 || all.stream().anyMatch(each -> each.account().get(use.word()) != null);
      shares.put(use.word(), isKnown ? share(use) : null);
    }
    return shares;
  }

  /** The same for the GPUs' time; empty if none was read. */
  public Map<String, Double> gpuShares() {
    return gpuShares;
  }

  public GpuLoad gpuLoad() {
    double useful = gpuShares.getOrDefault(USEFUL.word(), 0.0);
    return new GpuLoad(useful > 0 ? useful / (useful + gpuShares.get(STARVED)) : 0);
  }

  private Map<String, Double> divideGpuTime() {
    List<Entry> readers =
        job.launches().stream().filter(entry -> !readGpus(entry).isEmpty()).toList();
    if (readers.isEmpty()) {
      return Map.of();
    }
    // A script reads the GPUs of its own node all the time, and steps those of all nodes while they
    // run.
    boolean scriptSeesAll =
        !readers.get(0).isStep() && readGpus(readers.get(0)).size() >= job.gpus();
    List<Entry> counted =
        scriptSeesAll || readers.size() == 1
            ? readers.subList(0, 1)
            : readers.stream().filter(Entry::isStep).toList();
    double useful = 0;
    double starved = 0;
    double seen = 0;
    for (Entry entry : counted) {
      for (Entry.GpuFigure gpu : readGpus(entry)) {
        useful += gpu.busy() * entry.seconds();
        starved += gpu.mayBeInUse() ? (1 - gpu.busy()) * entry.seconds() : 0;
        seen += entry.seconds();
      }
    }
    double whole =
        Math.max(1e-9, Math.max(seen, job.facts.isCovered() ? job.gpus() * job.seconds : 0));
    double unseen = counted.get(0).isStep() && job.isWhole() ? 0 : whole - seen;
    Map<String, Double> shares = new LinkedHashMap<>();
    shares.put(USEFUL.word(), useful);
    shares.put(STARVED, starved);
    shares.put(UNUSED.word(), Math.max(0, whole - useful - starved - unseen));
    shares.put(UNEXPLAINED.word(), unseen);
    shares.replaceAll((name, seconds) -> Math.round(1e4 * seconds / whole) / 1e4);
    return shares;
  }

  private static List<Entry.GpuFigure> readGpus(Entry entry) {
    return entry.figures().gpus().stream().filter(gpu -> gpu.busy() != null).toList();
  }

  /** The launch that lost most to the use. */
  Entry worst(Use use) {
    List<Entry> candidates = job.steps.isEmpty() ? job.launches() : job.steps;
    return candidates.stream()
        .max(Comparator.comparingDouble(entry -> entry.coreSeconds(use)))
        .orElseThrow();
  }
}
