package jbind.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.placement.Rank;
import jbind.topology.Gpu;

/** Reads and writes the variables by which each vendor's runtime selects GPUs. */
public final class GpuVariables {
  private static final String HIERARCHY = "ZE_FLAT_DEVICE_HIERARCHY";

  /** AMD's runtime applies these to what ROCR_VISIBLE_DEVICES has left and renumbered. */
  private static final List<String> AFTER_ROCR =
      List.of("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL");

  private GpuVariables() {}

  public static String name(Gpu.Vendor vendor) {
    return switch (vendor) {
      case NVIDIA -> "CUDA_VISIBLE_DEVICES";
      case AMD -> "ROCR_VISIBLE_DEVICES";
      case INTEL -> "ZE_AFFINITY_MASK";
    };
  }

  static boolean isComposite(Inherited inherited) {
    return inherited.get(HIERARCHY).equals("COMPOSITE");
  }

  /** What the inherited variables select; null if they are not set, and so select all. */
  static List<String> tokens(Gpu.Vendor vendor, Inherited inherited) {
    List<String> first = selection(name(vendor), inherited);
    if (vendor == Gpu.Vendor.INTEL && inherited.get(name(vendor)).isEmpty()) {
      return null;
    }
    for (String variable : vendor == Gpu.Vendor.AMD ? AFTER_ROCR : List.<String>of()) {
      List<String> second = selection(variable, inherited);
      if (second != null) {
        // Schedulers set both to the same list, and mean it once.
        return first == null || first.equals(second) ? second : pick(first, second);
      }
    }
    return first;
  }

  private static List<String> selection(String variable, Inherited inherited) {
    if (!inherited.has(variable)) {
      return null;
    }
    List<String> tokens = new ArrayList<>();
    for (String token : inherited.list(variable)) {
      if (token.isEmpty() || token.equals("-1") || token.equals("NoDevFiles")) {
        break;
      }
      tokens.add(token);
    }
    return tokens;
  }

  private static List<String> pick(List<String> tokens, List<String> positions) {
    List<String> picked = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (positions.contains("" + i)) {
        picked.add(tokens.get(i));
      }
    }
    return picked;
  }

  static void export(
      List<Rank> ranks, Rank rank, VisibleGpus visible, Options options, Exports exports) {
    if (rank.gpus().isEmpty() || options.isOn(Option.VISIBLE_DEVICES)) {
      return;
    }
    List<Integer> order = rank.gpuIndices();
    if (options.is(Option.GPU, "all")) {
      order = followedByTheRest(order, visible);
    } else if (options.is(Option.GPU, "by-rank")) {
      order = byRank(ranks, rank, visible);
    }
    List<String> shown = new ArrayList<>();
    for (int gpu : order) {
      shown.add(visible.names().get(gpu));
    }
    Gpu first = rank.gpus().get(0);
    exports.replace(name(first.vendor()), String.join(",", shown));
    if (first.vendor() == Gpu.Vendor.NVIDIA) {
      exports.set("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    } else if (first.vendor() == Gpu.Vendor.AMD) {
      for (String variable : AFTER_ROCR.subList(1, AFTER_ROCR.size())) {
        exports.unset(variable);
      }
      // Ray refuses to start with ROCR_VISIBLE_DEVICES alone. This selects all that it leaves.
      List<Integer> positions = new ArrayList<>();
      while (positions.size() < shown.size()) {
        positions.add(positions.size());
      }
      exports.set(AFTER_ROCR.get(0), MapLines.commas(positions));
    } else if (first.tile() != Gpu.NO_TILE && !exports.inherited().has(HIERARCHY)) {
      exports.set(HIERARCHY, "FLAT");
    }
  }

  /**
   * One order for all ranks where each has a GPU of its own. A GPU cannot be listed twice, so ranks
   * that share find theirs at their number modulo the GPUs.
   */
  private static List<Integer> byRank(List<Rank> ranks, Rank rank, VisibleGpus visible) {
    List<Integer> firsts = new ArrayList<>();
    for (Rank other : ranks.subList(0, Math.min(ranks.size(), visible.gpus().size()))) {
      firsts.addAll(other.gpuIndices().subList(0, Math.min(1, other.gpus().size())));
    }
    List<Integer> order = followedByTheRest(firsts, visible);
    Collections.swap(order, order.indexOf(rank.gpus().get(0).index()), rank.index() % order.size());
    return order;
  }

  private static List<Integer> followedByTheRest(List<Integer> first, VisibleGpus visible) {
    Set<Integer> held = new LinkedHashSet<>();
    for (Gpu gpu : visible.gpus()) {
      held.add(gpu.index());
    }
    Set<Integer> order = new LinkedHashSet<>(first);
    order.retainAll(held);
    order.addAll(held);
    return new ArrayList<>(order);
  }
}
