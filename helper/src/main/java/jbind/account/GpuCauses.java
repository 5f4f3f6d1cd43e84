package jbind.account;

import static jbind.base.Amounts.percent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jbind.base.Text;

/** Names a launch's GPUs that were left unused, or waited for their CPUs. */
final class GpuCauses {
  /** The share of the cores' time that shows that they were at work for the GPUs. */
  private static final double FEEDING = 0.3;

  private final List<Hardware.GpuUse> used = new ArrayList<>();
  private final List<Hardware.GpuUse> untouched = new ArrayList<>();
  final GpuLoad load;

  GpuCauses(List<Hardware.GpuUse> gpus) {
    double sum = 0;
    for (Hardware.GpuUse gpu : gpus) {
      if (gpu.busy() != null) {
        (GpuLoad.showsUse(gpu.busy(), gpu.memoryBytes()) ? used : untouched).add(gpu);
        sum += gpu.busy();
      }
    }
    load = new GpuLoad(Shares.of(sum, used.size()));
  }

  boolean excuse(Use use) {
    return load.excuses(use) || (use == Use.UNUSED && !untouched.isEmpty());
  }

  /** Their shares are of the GPUs' time. Takes the core-seconds of each use. */
  List<Cause> causes(Parts parts) {
    List<Cause> causes = new ArrayList<>();
    int all = used.size() + untouched.size();
    if (!untouched.isEmpty()) {
      causes.add(unused().as(Use.UNUSED.word(), Shares.rounded(Shares.of(untouched.size(), all))));
    }
    double computing = parts.of(Use.USEFUL) + parts.of(Use.SERIAL) + parts.of(Use.CROWDED);
    double feeding =
        Shares.of(computing + parts.of(Use.FILES), parts.total() - parts.of(Use.UNUSED));
    if (!used.isEmpty() && !load.isBusy() && feeding >= FEEDING) {
      double share = Shares.rounded((1 - load.busy()) * used.size() / all);
      causes.add(starved(parts.of(Use.FILES) > computing).as("gpu-starved", share));
    }
    return causes;
  }

  private Explanation unused() {
    String evidence = "nothing ran on " + name(untouched);
    if (used.isEmpty()) {
      return new Explanation(evidence, "Turn on the program's use of GPUs, or ask for none.");
    }
    String fewer = "ask for " + Text.count(used.size(), "GPU") + ".";
    if (!hasRanksToSpare()) {
      return new Explanation(evidence, "Start a rank for each GPU, or " + fewer);
    }
    return isOneOnEachNode(used)
        ? new Explanation(
            evidence + ", since all ranks piled onto " + name(used),
            "Let each rank use the GPU that it is given, and set no CUDA_VISIBLE_DEVICES or device number of your own.")
        : new Explanation(evidence, "Let each rank use the GPU that it is given, or " + fewer);
  }

  /** Whether an untouched GPU was given to a rank, and there are more ranks than GPUs in use. */
  private boolean hasRanksToSpare() {
    Set<Integer> holders = new HashSet<>();
    for (Hardware.GpuUse gpu : untouched) {
      holders.addAll(gpu.ranks());
    }
    if (holders.isEmpty()) {
      return false;
    }
    for (Hardware.GpuUse gpu : used) {
      holders.addAll(gpu.ranks());
    }
    return holders.size() > used.size();
  }

  private static boolean isOneOnEachNode(List<Hardware.GpuUse> gpus) {
    for (int i = 1; i < gpus.size(); i++) {
      if (gpus.get(i).host().equals(gpus.get(i - 1).host())) {
        return false;
      }
    }
    return true;
  }

  private Explanation starved(boolean byFiles) {
    return new Explanation(
        name(used)
            + " had work for "
            + percent(load.busy())
            + " of the time, while the CPUs "
            + (byFiles ? "waited for files" : "computed"),
        byFiles
            ? "Read ahead in more workers, or copy the data to the node first."
            : "Give the data loader more workers and cores, or move more of the work to the GPU.");
  }

  private static String name(List<Hardware.GpuUse> gpus) {
    String host = gpus.get(0).host();
    List<Integer> numbers = new ArrayList<>();
    for (Hardware.GpuUse gpu : gpus) {
      if (!gpu.host().equals(host)) {
        return gpus.size() + " GPUs, such as GPU " + numbers.get(0) + " on " + Text.oneLine(host);
      }
      numbers.add(gpu.gpu());
    }
    return (gpus.size() == 1 ? "GPU " : "GPUs ")
        + Text.commas(numbers)
        + " on "
        + Text.oneLine(host);
  }
}
