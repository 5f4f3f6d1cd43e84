package jbind.gpu;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.topology.Gpu;
import jbind.variables.Inherited;

/**
 * The GPUs that a process holds, and what its runtime calls each: a cgroup renumbers them from 0.
 *
 * @param names by GPU index
 * @param problem why the GPUs could not be told, in which case there are none; otherwise empty
 */
public record VisibleGpus(List<Gpu> gpus, Map<Integer, String> names, String problem) {
  public static final VisibleGpus NONE = new VisibleGpus(List.of(), Map.of(), "");

  public static VisibleGpus unidentified(String why) {
    return new VisibleGpus(
        List.of(),
        Map.of(),
        why + "; placing by CPUs alone and leaving the GPU variables as they are");
  }

  /** Some of the GPUs that the runtime enumerates, each named by its position there. */
  public static VisibleGpus among(List<Gpu> enumerated, List<Gpu> held, Inherited inherited) {
    Map<Integer, String> all = new LinkedHashMap<>();
    List<List<Gpu>> cards = cards(enumerated);
    for (int card = 0; card < cards.size(); card++) {
      for (Gpu gpu : cards.get(card)) {
        boolean dotted = gpu.tile() != Gpu.NO_TILE && GpuVariables.isComposite(inherited);
        all.put(gpu.index(), dotted ? card + "." + gpu.tile() : "" + all.size());
      }
    }
    return new VisibleGpus(held, all, "");
  }

  /** Groups the tiles of each card. A GPU without tiles is a group by itself. */
  public static List<List<Gpu>> cards(List<Gpu> gpus) {
    List<List<Gpu>> cards = new ArrayList<>();
    for (int i = 0; i < gpus.size(); i++) {
      if (i == 0 || gpus.get(i).card() != gpus.get(i - 1).card()) {
        cards.add(new ArrayList<>());
      }
      cards.get(cards.size() - 1).add(gpus.get(i));
    }
    return cards;
  }
}
