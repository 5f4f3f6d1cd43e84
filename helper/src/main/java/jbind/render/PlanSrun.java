package jbind.render;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jbind.base.IdSet;
import jbind.binding.Binding;
import jbind.placement.Rank;
import jbind.topology.Gpu;

/** A plan as srun's own options, which need no quoting, for a step that has whole nodes. */
public final class PlanSrun {
  private PlanSrun() {}

  /** Adds to {@code lost} each part of the plan that srun cannot express. */
  public static String of(Binding binding, List<String> lost) {
    NativeLimits limits = new NativeLimits(binding);
    lost.addAll(limits.lost());
    List<String> words = new ArrayList<>();
    words.add("--ntasks-per-node=" + binding.ranks().size());
    if (binding.ranks().size() > binding.step().node().cpus().size()) {
      words.add("--overcommit");
    }
    words.add("--cpu-bind=mask_cpu:" + each(binding, rank -> mask(rank.cpus())));
    if (!limits.gpus().isEmpty()) {
      int cards = cards(limits.gpus()).size();
      words.add("--gpus-per-node=" + cards);
      if (limits.bindsGpus()) {
        words.add("--gpu-bind=mask_gpu:" + each(binding, rank -> mask(cards(rank.gpus()))));
      }
      if (cards < limits.gpus().size()) {
        lost.add("the choice among a card's tiles");
      }
    }
    String mems = "mask_mem:" + each(binding, rank -> mask(rank.mems()));
    switch (binding.options().memoryMode()) {
      case BIND -> words.add("--mem-bind=" + mems);
      case PREFERRED, HBM -> words.add("--mem-bind=prefer," + mems);
      case INTERLEAVE -> lost.add("mem:interleave");
      case LOCAL -> {}
    }
    if (!binding.options().leavesThreadVariables()) {
      words.add("--export=ALL,OMP_NUM_THREADS=" + limits.threads());
    }
    return String.join(" ", words) + "\n";
  }

  private static IdSet cards(List<Gpu> gpus) {
    return IdSet.of(gpus.stream().map(Gpu::card).toList());
  }

  private static String each(Binding binding, Function<Rank, String> item) {
    return binding.ranks().stream().map(item).collect(joining(","));
  }

  private static String mask(IdSet ids) {
    BigInteger mask = BigInteger.ZERO;
    for (int id : ids.toArray()) {
      mask = mask.setBit(id);
    }
    return "0x" + mask.toString(16);
  }
}
