package jbind.placement;

import java.util.List;
import jbind.options.Option;
import jbind.options.Options;
import jbind.topology.Core;

/** Warns where a third of the cores or more stay idle, and an option would put them to work. */
record IdleCores(List<Core> cores, GpuShares gpus, Layout layout, Options options) {
  List<Plan.Warning> warnings(List<GpuShares.Seat> seats) {
    int used = 0;
    int fewest = Integer.MAX_VALUE;
    for (GpuShares.Seat seat : seats) {
      used += seat.cores().size();
      fewest = Math.min(fewest, seat.cores().size());
    }
    int idle = cores.size() - used;
    if (3 * idle < cores.size() || options.sizesRanks()) {
      return List.of();
    }
    for (String cure : List.of("gpu_optim:0", "greedy:1", "greedy:1,gpu_optim:0")) {
      if (3 * (cores.size() - coresUsedWith(cure, seats.size())) < cores.size()) {
        String why = cure.startsWith("gpu") ? "beside their GPUs" : "in one NUMA domain each";
        String text = idle + " of " + cores.size() + " cores stay idle, to keep the ranks " + why;
        return List.of(new Plan.Warning(text + "; " + cure + " uses them", isAskedFor(fewest)));
      }
    }
    return List.of();
  }

  private int coresUsedWith(String cure, int ranks) {
    int used = 0;
    Options changed = Options.parse(cure).over(options);
    for (List<Core> seat : new Seating(cores, ranks, gpus, layout, changed).seats()) {
      used += seat.size();
    }
    return used;
  }

  /** Whether the user chose locality over size, or has the size that they asked for. */
  private boolean isAskedFor(int fewestCores) {
    return !options.allowsSpanning()
        || options.has(Option.GPU_OPTIM)
        || (options.threads() > 0 && options.threads() <= fewestCores)
        || layout.leastCpus() > 0
        || layout.leastCores() > 0;
  }
}
