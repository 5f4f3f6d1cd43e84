package jbind.lease;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import jbind.placement.Distances;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Level;

/** Picks free cores and GPUs that are close together: grows a choice from each cache in turn. */
final class Closest {
  private static final List<Level> DOWNWARDS = List.of(Level.SOCKET, Level.NUMA, Level.L3);

  /** Of two choices, the one with the lower first differing cost is better. */
  private static final class Choice {
    final CpusAndGpus share;
    final int[] costs;

    Choice(CpusAndGpus share, int... costs) {
      this.share = share;
      this.costs = costs;
    }
  }

  private final Vacancy free;
  private final Distances distances;

  Closest(Vacancy free) {
    this.free = free;
    distances = new Distances(free.node(), free.cores());
  }

  /** The caller must ask for no more cores or GPUs than are free. */
  CpusAndGpus choose(int cores, int gpus) {
    if (cores == 0) {
      return CpusAndGpus.of(List.of(), free.gpus().subList(0, gpus));
    }
    List<Choice> choices = new ArrayList<>();
    for (List<Core> domain : Level.NUMA.split(free.cores())) {
      for (List<Core> cache : Level.L3.split(domain)) {
        List<Core> compact = outwards(cache.get(0), free.cores(), DOWNWARDS).subList(0, cores);
        List<Gpu> near = nearest(compact, gpus);
        choices.add(rate(compact, near));
        if (gpus > 1) {
          choices.add(rate(besideEach(near, cores), near));
        }
      }
    }
    return Collections.min(choices, (one, other) -> Arrays.compare(one.costs, other.costs)).share;
  }

  /** At each level the start's own part comes first, then the parts with the most to give. */
  private static List<Core> outwards(Core start, List<Core> cores, List<Level> levels) {
    if (levels.isEmpty()) {
      return cores.stream().sorted(Comparator.comparing(Core::efficient)).toList();
    }
    Level level = levels.get(0);
    List<List<Core>> parts = level.split(cores);
    parts.sort(
        comparingInt(
            part -> level.of(part.get(0)) == level.of(start) ? Integer.MIN_VALUE : -part.size()));
    List<Core> ordered = new ArrayList<>();
    for (List<Core> part : parts) {
      ordered.addAll(outwards(start, part, levels.subList(1, levels.size())));
    }
    return ordered;
  }

  private List<Gpu> nearest(List<Core> cores, int count) {
    return free.gpus().stream()
        .sorted(comparingInt(gpu -> distance(cores, gpu)))
        .limit(count)
        .toList();
  }

  /** Takes an equal number of cores beside each GPU. This suits GPUs that are far apart. */
  private List<Core> besideEach(List<Gpu> gpus, int count) {
    List<Core> chosen = new ArrayList<>();
    List<Core> left = new ArrayList<>(free.cores());
    for (int i = 0; i < gpus.size() && chosen.size() < count; i++) {
      Gpu gpu = gpus.get(i);
      Core start = Collections.min(left, comparingInt(core -> distance(List.of(core), gpu)));
      int due = count / gpus.size() + (i < count % gpus.size() ? 1 : 0);
      chosen.addAll(outwards(start, left, DOWNWARDS).subList(0, due));
      left.removeAll(chosen);
    }
    return chosen;
  }

  /**
   * Among equally close choices, the one in the fullest part wins, which keeps room for large
   * leases.
   */
  private Choice rate(List<Core> cores, List<Gpu> gpus) {
    return new Choice(
        CpusAndGpus.of(cores, gpus),
        (int) gpus.stream().filter(gpu -> distance(cores, gpu) >= Distances.FAR).count(),
        Cores.parts(cores, Level.SOCKET).cardinality(),
        Cores.parts(cores, Level.NUMA).cardinality(),
        Cores.parts(cores, Level.L3).cardinality(),
        gpus.stream().mapToInt(gpu -> distance(cores, gpu)).sum(),
        Cores.ofKind(cores, true).size(),
        freeAround(cores, Level.L3),
        freeAround(cores, Level.NUMA),
        freeAround(cores, Level.SOCKET));
  }

  private int freeAround(List<Core> cores, Level level) {
    return (int)
        free.cores().stream().mapToInt(level::of).filter(Cores.parts(cores, level)::get).count();
  }

  private int distance(List<Core> cores, Gpu gpu) {
    return distances.between(cores, gpu.attachment().cpus());
  }
}
