package jbind.binding;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Text;
import jbind.gpu.VisibleGpus;
import jbind.placement.Allocation;
import jbind.placement.CpuLimits;
import jbind.placement.Layout;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Memory;
import jbind.topology.Node;
import jbind.variables.Inherited;

/**
 * The ranks that a launcher starts on a node, and what it gives them, in the node's own numbers.
 *
 * @param gpus what all ranks see, or what each sees where the launcher has chosen per rank
 * @param notes what {@code verbose} should add
 */
public record Step(
    Node node,
    int ranks,
    IdSet cpus,
    IdSet mems,
    List<VisibleGpus> gpus,
    Inherited inherited,
    List<String> notes,
    Layout layout,
    CpuLimits limits) {
  public static final String RESTRICT = "JBIND_RESTRICT";

  public Step(
      Node node,
      int ranks,
      IdSet cpus,
      IdSet mems,
      List<VisibleGpus> gpus,
      Inherited inherited,
      List<String> notes) {
    this(node, ranks, cpus, mems, gpus, inherited, notes, Layout.FREE, CpuLimits.NONE);
  }

  /** The number of its cores, and then its GPUs as rank/sampler/gpus.h takes them. */
  public String held() {
    Allocation allocation = allocation();
    StringBuilder held =
        new StringBuilder("" + Cores.within(node.cores(), allocation.cpus()).size());
    for (Gpu gpu : allocation.gpus()) {
      if (!gpu.attachment().address().isEmpty() && !gpu.display()) {
        held.append(" " + gpu.index() + " " + gpu.tile() + " " + gpu.vendor() + " ");
        held.append(gpu.attachment().address());
      }
    }
    return held.toString();
  }

  public Step withRanks(int count) {
    return new Step(node, count, cpus, mems, gpus, inherited, notes, layout, limits);
  }

  public Step withCpus(IdSet others) {
    return new Step(node, ranks, others, mems, gpus, inherited, notes, layout, limits);
  }

  public Step withGpus(List<VisibleGpus> others) {
    return new Step(node, ranks, cpus, mems, others, inherited, notes, layout, limits);
  }

  public Step withLayout(Layout other) {
    return new Step(node, ranks, cpus, mems, gpus, inherited, notes, other, limits);
  }

  public Step withLimits(CpuLimits others) {
    return new Step(node, ranks, cpus, mems, gpus, inherited, notes, layout, others);
  }

  /** The same step, with each rank on exactly these CPUs. */
  public Step keeping(List<IdSet> masks) {
    return withCpus(IdSet.union(masks))
        .withLayout(layout.withMasks(masks))
        .withoutVariable(RESTRICT);
  }

  /** The same step, free to replace a variable that would otherwise count as the user's. */
  public Step withoutVariable(String name) {
    return new Step(
        node, ranks, cpus, mems, gpus, inherited.with(name, null), notes, layout, limits);
  }

  public VisibleGpus gpusOf(int rank) {
    return gpus.get(gpus.size() == 1 ? 0 : rank);
  }

  /** Why the GPUs are left out, or empty. */
  public String gpuProblem() {
    for (VisibleGpus visible : gpus) {
      if (!visible.problem().isEmpty()) {
        return visible.problem();
      }
    }
    return "";
  }

  /** What the planner may use: the step's share, narrowed by JBIND_RESTRICT. */
  public Allocation allocation() {
    Map<Integer, Gpu> held = new TreeMap<>();
    List<List<Gpu>> fixed = new ArrayList<>();
    for (VisibleGpus visible : gpuProblem().isEmpty() ? gpus : List.<VisibleGpus>of()) {
      fixed.add(visible.gpus());
      for (Gpu gpu : visible.gpus()) {
        held.put(gpu.index(), gpu);
      }
    }
    List<Gpu> all = new ArrayList<>(held.values());
    boolean perRank = fixed.size() > 1 && !all.isEmpty();
    return restrict(new Allocation(cpus, mems, all, perRank ? fixed : List.of(), layout, limits));
  }

  private Allocation restrict(Allocation whole) {
    String type = inherited.get("JBIND_RESTRICT_TYPE").toLowerCase(Locale.ROOT);
    if (!List.of("", "cpu", "mem").contains(type)) {
      throw new BadInputException(
          "JBIND_RESTRICT_TYPE must be cpu or mem, not " + Text.quote(type));
    }
    IdSet listed = IdSet.parse(RESTRICT, inherited.get(RESTRICT));
    if (listed.isEmpty()) {
      return whole;
    }
    Allocation part = whole.withCpus(cpus.and(listed));
    if (type.equals("mem")) {
      List<IdSet> local = new ArrayList<>();
      for (Memory memory : node.memories()) {
        if (listed.contains(memory.index()) && mems.contains(memory.index())) {
          local.add(memory.cpus());
        }
      }
      part = whole.withCpus(cpus.and(IdSet.union(local))).withMems(mems.and(listed));
    }
    if (part.cpus().isEmpty()) {
      throw new BadInputException(
          "JBIND_RESTRICT="
              + listed
              + " leaves none of the job's CPUs, "
              + cpus
              + "; widen or unset it");
    }
    return part;
  }
}
