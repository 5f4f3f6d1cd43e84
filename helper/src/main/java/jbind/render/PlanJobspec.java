package jbind.render;

import static java.util.stream.Collectors.joining;

import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import jbind.base.Text;
import jbind.binding.Binding;
import jbind.options.MemoryMode;
import jbind.placement.Rank;
import jbind.topology.Gpu;

/** A plan as a Flux jobspec of version 1, for one whole node. */
public final class PlanJobspec {
  /**
   * Only these are copied, because a jobspec is saved and passed on, and variables can hold
   * secrets.
   */
  private static final List<String> COPIED = List.of("HOME", "PATH", "LD_LIBRARY_PATH");

  private PlanJobspec() {}

  /** Adds to {@code lost} each part of the plan that a jobspec cannot express. */
  public static String of(Binding binding, List<String> command, List<String> lost) {
    NativeLimits limits = new NativeLimits(binding);
    lost.addAll(limits.lost());
    if (binding.options().memoryMode() != MemoryMode.LOCAL) {
      lost.add("the memory policy");
    }
    Map<String, Object> shell = object("cpu-affinity", map(binding, rank -> "" + rank.cpus()));
    if (limits.bindsGpus() && limits.gpus().get(0).vendor() == Gpu.Vendor.INTEL) {
      lost.add("the choice of Intel GPUs");
    } else if (limits.bindsGpus()) {
      shell.put("gpu-affinity", map(binding, rank -> Text.commas(rank.gpuIndices())));
    }
    // A slot needs a core to itself.
    int ranks = binding.ranks().size();
    boolean crowded = ranks > binding.step().node().cores().size();
    if (crowded) {
      shell.put("per-resource", object("type", "node", "count", ranks));
    }
    Map<String, Object> slot = slot(binding, crowded ? 1 : ranks);
    Map<String, Object> system = object("duration", 0, "cwd", System.getProperty("user.dir"));
    Map<String, Object> variables = new TreeMap<>(System.getenv());
    variables.keySet().retainAll(COPIED);
    if (!binding.options().leavesThreadVariables()) {
      variables.put("OMP_NUM_THREADS", "" + limits.threads());
    }
    system.put("environment", variables);
    system.put("shell", object("options", shell));
    Map<String, Object> jobspec = object("version", 1, "attributes", object("system", system));
    jobspec.put(
        "resources",
        List.of(object("type", "node", "count", 1, "exclusive", true, "with", List.of(slot))));
    jobspec.put(
        "tasks",
        List.of(object("command", command, "slot", "task", "count", object("per_slot", 1))));
    return new GsonBuilder().disableHtmlEscaping().create().toJson(jobspec) + "\n";
  }

  /** A slot is as large as the smallest rank. The node is exclusive, so larger ranks still fit. */
  private static Map<String, Object> slot(Binding binding, int count) {
    List<Rank> ranks = binding.ranks();
    int cores = ranks.stream().mapToInt(rank -> rank.cores().size()).min().orElseThrow();
    long cards = ranks.stream().flatMap(r -> r.gpus().stream()).map(Gpu::card).distinct().count();
    List<Object> parts = new ArrayList<>(List.of(object("type", "core", "count", cores)));
    if (cards >= count) {
      parts.add(object("type", "gpu", "count", cards / count));
    }
    return object("type", "slot", "count", count, "label", "task", "with", parts);
  }

  private static String map(Binding binding, Function<Rank, String> item) {
    return binding.ranks().stream().map(item).collect(joining(";", "map:", ""));
  }

  private static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new TreeMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }
}
