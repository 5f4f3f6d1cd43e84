package jbind.helper;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import jbind.base.IdSet;
import jbind.base.Text;
import jbind.gpu.GpuVariables;
import jbind.gpu.VisibleGpus;
import jbind.topology.Cores;
import jbind.topology.Node;

/**
 * The requests that the usual jobs without options will make, record for record as the C client
 * builds them. A request that is foreseen wrongly never matches, and does no harm.
 *
 * @param devices the node's GPU device files
 */
record UsualRequests(Node node, IdSet mems, List<String> devices) {
  /** What Slurm sets where gres.conf does not name the vendor. */
  private static final List<String> EVERY_VENDOR =
      List.of(
          "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

  List<List<String>> all() {
    Set<List<String>> requests = new LinkedHashSet<>();
    for (int ranks : usualRankCounts()) {
      requests.add(request("exec", ranks, List.of(), node.cpus(), List.of()));
      requests.add(request("torchrun", ranks, List.of(), node.cpus(), List.of()));
      for (int each : List.of(1, node.cores().size() / ranks, node.cpus().size() / ranks)) {
        for (List<String> gpuVariables : slurmsGpuVariables()) {
          requests.add(slurm(ranks, each, gpuVariables));
        }
      }
      if (ranks <= node.cores().size()) {
        for (int each : List.of(1, node.cores().size() / ranks)) {
          requests.add(flux(ranks, each, 0, node.cores().size(), node.gpus().size()));
          requests.add(flux(ranks, each, 0, ranks * each, 0));
        }
      }
    }
    // A workflow's one-core jobs land on every core.
    for (int core = 0; core < node.cores().size(); core++) {
      requests.add(flux(1, 1, core, core + 1, 0));
    }
    return List.copyOf(requests);
  }

  private List<List<String>> slurmsGpuVariables() {
    List<List<String>> choices = new ArrayList<>(List.of(List.of()));
    if (!node.gpus().isEmpty()) {
      for (List<String> vendors :
          List.of(EVERY_VENDOR, List.of(GpuVariables.name(node.gpus().get(0).vendor())))) {
        choices.add(join(List.of("SLURM_STEP_GPUS"), vendors));
        choices.add(join(List.of("SLURM_STEP_GPUS", "SLURM_JOB_GPUS"), vendors));
      }
    }
    return choices;
  }

  /** The usual counts divide the cores or the GPUs evenly, or give each CPU a rank. */
  private int[] usualRankCounts() {
    int cores = node.cores().size();
    int gpus = Math.max(1, node.gpus().size());
    int cpus = node.cpus().size();
    return IntStream.rangeClosed(1, cpus)
        .filter(ranks -> cores % ranks == 0 || gpus % ranks == 0 || ranks == cpus)
        .toArray();
  }

  private List<String> slurm(int ranks, int cpusPerTask, List<String> gpuVariables) {
    IdSet cores = range(0, node.cores().size());
    int cards = VisibleGpus.cards(node.gpus()).size();
    String gpus = Text.commas(IntStream.range(0, cards).boxed().toList());
    List<String> step = new ArrayList<>();
    if (cpusPerTask > 1) {
      step.add("cpus-per-task=" + cpusPerTask);
    }
    step.addAll(List.of("cores=" + cores, "job-cores=" + cores));
    if (!gpuVariables.isEmpty()) {
      step.add("step-gpus=" + gpus);
    }
    List<String> variables = gpuVariables.stream().map(name -> "env=" + name + "=" + gpus).toList();
    List<String> records = request("slurm", ranks, step, node.cpus(), variables);
    return ranks == 1 ? join(records, List.of("task=0", "mask=" + node.cpus())) : records;
  }

  /** A job on the cores from {@code first} up to {@code end}, with the node's first GPUs. */
  private List<String> flux(int ranks, int coresPerTask, int first, int end, int gpus) {
    List<String> job = new ArrayList<>();
    if (coresPerTask > 1) {
      job.add("cores-per-task=" + coresPerTask);
    }
    job.addAll(List.of("cores=" + range(first, end), "gpus=" + range(0, gpus)));
    String visible = gpus == 0 ? "-1" : Text.commas(IntStream.range(0, gpus).boxed().toList());
    IdSet cpus = Cores.cpus(node.cores().subList(first, end));
    return request("flux", ranks, job, cpus, List.of("env=CUDA_VISIBLE_DEVICES=" + visible));
  }

  private static IdSet range(int first, int end) {
    return IdSet.of(IntStream.range(first, end).toArray());
  }

  private List<String> request(
      String launcher, int ranks, List<String> step, IdSet cpus, List<String> gpus) {
    List<String> records = new ArrayList<>(List.of("launcher=" + launcher, "ranks=" + ranks));
    records.addAll(step);
    records.addAll(List.of("cpus=" + cpus, "mems=" + mems));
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
