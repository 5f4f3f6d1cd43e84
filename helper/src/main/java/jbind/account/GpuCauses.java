package jbind.account;

import static jbind.base.Amounts.percent;

import java.util.ArrayList;
import java.util.List;
import jbind.base.Text;

/**
 * Judges a launch's GPUs. They are what is paid for, so they decide which losses of cores matter.
 */
final class GpuCauses {
  private static final double BUSY = 0.6;

  /** Nothing that the cores do could gain much then. */
  private static final double SATURATED = 0.9;

  /** A driver keeps some memory for itself, and Intel's wakes a GPU that is read. */
  private static final long DRIVERS_OWN_BYTES = 1L << 30;

  private static final double AWAKE = 0.005;

  /** The share of the cores' time that shows that they were at work for the GPUs. */
  private static final double FEEDING = 0.3;

  private final List<Hardware.GpuUse> used = new ArrayList<>();
  private final List<Hardware.GpuUse> untouched = new ArrayList<>();
  private final double busy;

  GpuCauses(List<Hardware.GpuUse> gpus) {
    double sum = 0;
    for (Hardware.GpuUse gpu : gpus) {
      if (gpu.busy() != null) {
        boolean holdsData = gpu.memoryBytes() != null && gpu.memoryBytes() > DRIVERS_OWN_BYTES;
        (gpu.busy() > AWAKE || holdsData ? used : untouched).add(gpu);
        sum += gpu.busy();
      }
    }
    busy = Shares.of(sum, used.size());
  }

  boolean excuse(Use use) {
    boolean leavesCoresIdle = use == Use.SERIAL || use == Use.IDLE || use == Use.UNUSED;
    return busy >= SATURATED
        || (busy >= BUSY && leavesCoresIdle)
        || (use == Use.UNUSED && !untouched.isEmpty());
  }

  /** Their shares are of the GPUs' time. Takes the core-seconds of each use. */
  List<Cause> causes(Parts parts, int ranks) {
    List<Cause> causes = new ArrayList<>();
    int all = used.size() + untouched.size();
    if (!untouched.isEmpty()) {
      causes.add(
          unused(ranks).as(Use.UNUSED.word(), Shares.rounded(Shares.of(untouched.size(), all))));
    }
    double computing = parts.of(Use.USEFUL) + parts.of(Use.SERIAL) + parts.of(Use.CROWDED);
    double feeding =
        Shares.of(computing + parts.of(Use.FILES), parts.total() - parts.of(Use.UNUSED));
    if (!used.isEmpty() && busy < BUSY && feeding >= FEEDING) {
      double share = Shares.rounded((1 - busy) * used.size() / all);
      causes.add(starved(parts.of(Use.FILES) > computing).as("gpu-starved", share));
    }
    return causes;
  }

  private Explanation unused(int ranks) {
    String evidence = "nothing ran on " + name(untouched);
    if (used.isEmpty()) {
      return new Explanation(evidence, "Turn on the program's use of GPUs, or ask for none.");
    }
    List<Integer> holders = untouched.get(0).ranks();
    boolean piled = ranks > 1 && !holders.isEmpty() && isOneOnEachNode(used);
    return piled
        ? new Explanation(
            evidence + ", since all ranks piled onto " + name(used),
            "Let each rank use the GPU that it is given, and set no CUDA_VISIBLE_DEVICES or device number of your own.")
        : new Explanation(
            evidence,
            "Start a rank for each GPU, or ask for " + Text.count(used.size(), "GPU") + ".");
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
            + percent(busy)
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
