package jbind.shim;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import jbind.launch.GpuVariables;
import jbind.launch.MapLines;
import jbind.launch.VisibleGpus;
import jbind.linux.IdSet;
import jbind.topology.Node;

/**
 * The requests that jobs with a whole node and no options will make, record for record as the C
 * client builds them. One that is foreseen wrongly is never used, and costs nothing else.
 *
 * @param devices the node's GPU device files
 */
record WholeNodeRequests(Node node, IdSet mems, List<String> devices) {
  /** What Slurm sets where gres.conf does not name the vendor. */
  private static final List<String> EVERY_VENDOR =
      List.of(
          "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

  List<List<String>> all() {
    Set<List<String>> requests = new LinkedHashSet<>();
    for (int ranks : usualRankCounts()) {
      requests.add(request("exec", ranks, List.of(), List.of()));
      requests.add(request("torchrun", ranks, List.of(), List.of()));
      requests.add(slurm(ranks, List.of()));
      if (!node.gpus().isEmpty()) {
        for (List<String> vendors :
            List.of(EVERY_VENDOR, List.of(GpuVariables.name(node.gpus().get(0).vendor())))) {
          requests.add(slurm(ranks, join(List.of("SLURM_STEP_GPUS"), vendors)));
          requests.add(slurm(ranks, join(List.of("SLURM_STEP_GPUS", "SLURM_JOB_GPUS"), vendors)));
        }
      }
    }
    return List.copyOf(requests);
  }

  /** Those that divide the cores or the GPUs, and one rank for each CPU. */
  private int[] usualRankCounts() {
    int cores = node.cores().size();
    int gpus = Math.max(1, node.gpus().size());
    int cpus = node.cpus().size();
    return IntStream.rangeClosed(1, cpus)
        .filter(ranks -> cores % ranks == 0 || gpus % ranks == 0 || ranks == cpus)
        .toArray();
  }

  private List<String> slurm(int ranks, List<String> gpuVariables) {
    IdSet cores = IdSet.of(IntStream.range(0, node.cores().size()).toArray());
    int cards = VisibleGpus.cards(node.gpus()).size();
    String gpus = MapLines.commas(IntStream.range(0, cards).boxed().toList());
    return request(
        "slurm",
        ranks,
        join(
            List.of("cores=" + cores, "job-cores=" + cores),
            gpuVariables.isEmpty() ? List.of() : List.of("step-gpus=" + gpus)),
        gpuVariables.stream().map(name -> "env=" + name + "=" + gpus).toList());
  }

  private List<String> request(String launcher, int ranks, List<String> step, List<String> gpus) {
    List<String> records = new ArrayList<>(List.of("launcher=" + launcher, "ranks=" + ranks));
    records.addAll(step);
    records.addAll(List.of("cpus=" + node.cpus(), "mems=" + mems));
    records.addAll(gpus);
    devices.forEach(device -> records.add("device=" + device));
    return records;
  }

  private static List<String> join(List<String> first, List<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
