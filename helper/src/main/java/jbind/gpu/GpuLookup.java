package jbind.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.base.Text;
import jbind.topology.Gpu;
import jbind.variables.Inherited;

/**
 * Works out which of the node's GPUs a process holds. It never guesses: a wrong answer would put a
 * rank on another job's GPU.
 *
 * @param all the node's
 * @param devices the GPU device files that the process may open
 */
public record GpuLookup(List<Gpu> all, Inherited inherited, List<String> devices) {
  /** What the vendor's variable selects from the GPUs that can be opened. */
  public VisibleGpus inheritedGpus() {
    if (all.isEmpty()) {
      return VisibleGpus.NONE;
    }
    Gpu.Vendor vendor = all.get(0).vendor();
    List<String> tokens = GpuVariables.tokens(vendor, inherited);
    if (!knowsDeviceFiles() && tokens != null) {
      if (inherited.isFromJbind(GpuVariables.name(vendor))) {
        List<String> outer = inherited.list("JBIND_GPUS");
        if (outer.size() == tokens.size()) {
          return paired(select(all, outer, false), tokens);
        }
      }
      List<String> slurm =
          inherited.list(inherited.has("SLURM_STEP_GPUS") ? "SLURM_STEP_GPUS" : "SLURM_JOB_GPUS");
      if (!slurm.isEmpty() && slurm.size() == tokens.size()) {
        return granted(slurm);
      }
    }
    List<Gpu> enumerated = knowsDeviceFiles() ? openable() : all;
    return tokens == null
        ? checked(VisibleGpus.among(enumerated, unchosen(enumerated), inherited))
        : select(enumerated, tokens, GpuVariables.isComposite(inherited));
  }

  /** No variable names GPUs, so a display GPU is passed over unless a scheduler gave it. */
  private List<Gpu> unchosen(List<Gpu> open) {
    boolean given =
        open.size() < all.size()
            || inherited.has("SLURM_STEP_GPUS")
            || inherited.has("SLURM_JOB_GPUS");
    return given ? open : Gpu.withoutDisplays(open);
  }

  /** Finds the cards that a scheduler granted by node-wide number, and keeps its names for them. */
  public VisibleGpus granted(List<String> numbers) {
    if (numbers.isEmpty()) {
      return VisibleGpus.NONE;
    }
    if (all.isEmpty()) {
      return VisibleGpus.unidentified("the job has GPUs, but none was found on this node");
    }
    List<String> tokens = GpuVariables.tokens(all.get(0).vendor(), inherited);
    List<Gpu> open = knowsDeviceFiles() ? openable() : List.of();
    if (!open.isEmpty()) {
      return amongOpenable(open, tokens, numbers);
    }
    VisibleGpus held = select(all, numbers, true);
    return tokens == null || tokens.equals(numbers) ? held : paired(held, tokens);
  }

  /** The device cgroup is a better witness than the numbers, which follow the site's gres.conf. */
  private VisibleGpus amongOpenable(List<Gpu> open, List<String> tokens, List<String> numbers) {
    if (tokens != null) {
      return select(open, tokens, true);
    }
    boolean confined = open.size() < all.size();
    return confined
        ? checked(VisibleGpus.among(open, open, inherited))
        : select(open, numbers, true);
  }

  /**
   * Whether the driver named the device file of each GPU that it identified. If it identified some,
   * the others are just hidden by a device cgroup.
   */
  public boolean knowsDeviceFiles() {
    boolean any = false;
    for (Gpu gpu : all) {
      if (gpu.identified() && gpu.deviceFile().isEmpty()) {
        return false;
      }
      any |= gpu.identified();
    }
    return any;
  }

  private List<Gpu> openable() {
    List<Gpu> open = new ArrayList<>();
    for (Gpu gpu : all) {
      if (devices.contains(gpu.deviceFile())) {
        open.add(gpu);
      }
    }
    return open;
  }

  /** Reads tokens as the runtime would. With {@code byCard}, a plain number is all of a card. */
  private VisibleGpus select(List<Gpu> enumerated, List<String> tokens, boolean byCard) {
    Map<Integer, String> names =
        new HashMap<>(VisibleGpus.among(enumerated, enumerated, inherited).names());
    List<List<Gpu>> cards = VisibleGpus.cards(enumerated);
    Map<Integer, Gpu> held = new TreeMap<>();
    for (String token : tokens) {
      int before = held.size();
      for (int card = 0, position = 0; card < cards.size(); card++) {
        for (Gpu gpu : cards.get(card)) {
          boolean byUuid = token.startsWith("GPU-") && gpu.uuid().startsWith(token);
          if (byUuid
              || token.equals("" + (byCard ? card : position))
              || token.equals(card + "." + gpu.tile())) {
            held.put(gpu.index(), gpu);
          }
          if (byUuid) {
            names.put(gpu.index(), token);
          }
          position++;
        }
      }
      if (held.size() == before) {
        return VisibleGpus.unidentified("cannot tell which GPU " + Text.quote(token) + " is");
      }
    }
    return checked(new VisibleGpus(new ArrayList<>(held.values()), names, ""));
  }

  /** Gives the GPUs the names that they have inside a cgroup. Both lists are in the same order. */
  private VisibleGpus paired(VisibleGpus held, List<String> tokens) {
    if (!held.problem().isEmpty()) {
      return held;
    }
    if (held.gpus().size() != tokens.size()) {
      return VisibleGpus.cards(held.gpus()).size() == tokens.size()
          ? VisibleGpus.among(held.gpus(), held.gpus(), inherited)
          : VisibleGpus.unidentified("the GPU variable does not match the job's GPUs");
    }
    Map<Integer, String> names = new HashMap<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).startsWith("MIG-")) {
        return VisibleGpus.unidentified("cannot tell which GPU holds a MIG instance");
      }
      names.put(held.gpus().get(i).index(), tokens.get(i));
    }
    return new VisibleGpus(held.gpus(), names, "");
  }

  private static VisibleGpus checked(VisibleGpus visible) {
    for (Gpu gpu : visible.gpus()) {
      if (!gpu.identified()) {
        return VisibleGpus.unidentified(
            "the driver does not say which GPU is at " + gpu.attachment().address());
      }
    }
    return visible;
  }
}
