package jbind.gpu;

import java.util.ArrayList;
import java.util.List;
import jbind.topology.Gpu;
import jbind.variables.Inherited;

/** Reads the variables by which each vendor's runtime selects GPUs. */
public final class GpuVariables {
  public static final String HIERARCHY = "ZE_FLAT_DEVICE_HIERARCHY";

  /** AMD's runtime applies these to what ROCR_VISIBLE_DEVICES has left and renumbered. */
  public static final List<String> AFTER_ROCR =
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

  /**
   * The GPUs that the inherited variables name. Null means that none is set, so all are visible.
   */
  static List<String> tokens(Gpu.Vendor vendor, Inherited inherited) {
    List<String> first = selection(name(vendor), inherited);
    if (vendor == Gpu.Vendor.INTEL && inherited.get(name(vendor)).isEmpty()) {
      return null;
    }
    for (String variable : vendor == Gpu.Vendor.AMD ? AFTER_ROCR : List.<String>of()) {
      List<String> second = selection(variable, inherited);
      if (second != null) {
        // A scheduler sets both variables to the same list, and does not mean it to select twice.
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
}
