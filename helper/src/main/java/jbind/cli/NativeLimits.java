package jbind.cli;

import java.util.ArrayList;
import java.util.List;
import jbind.launch.Binding;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.placement.Rank;
import jbind.topology.Gpu;

/** How much of a plan Slurm's and Flux's own options can both express. */
record NativeLimits(Binding binding) {
  /** They have one count for all ranks, so it is the smallest rank's. */
  int threads() {
    return binding.ranks().stream().mapToInt(Rank::threads).min().orElseThrow();
  }

  /** The node's, unless the plan uses none. */
  List<Gpu> gpus() {
    boolean used = binding.ranks().stream().allMatch(rank -> !rank.gpus().isEmpty());
    return used ? binding.step().node().gpus() : List.of();
  }

  /** Whether each rank is to see only its own GPUs. */
  boolean bindsGpus() {
    Options options = binding.options();
    return !gpus().isEmpty() && !showsAllGpus() && !options.isOn(Option.VISIBLE_DEVICES);
  }

  private boolean showsAllGpus() {
    return binding.options().is(Option.GPU, "all") || binding.options().is(Option.GPU, "by-rank");
  }

  List<String> lost() {
    List<String> lost = new ArrayList<>();
    if (binding.ranks().stream().anyMatch(rank -> rank.threads() != threads())) {
      lost.add("a thread count for each rank");
    }
    if (!gpus().isEmpty() && showsAllGpus()) {
      lost.add("the order of the GPUs");
    }
    if (binding.options().isOn(Option.NIC)) {
      lost.add("nic:on");
    }
    if (binding.options().is(Option.OMP, "pin")) {
      lost.add("omp:pin");
    }
    return lost;
  }
}
