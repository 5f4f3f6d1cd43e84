package jbind.lease;

import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.binding.Binding;
import jbind.binding.Step;
import jbind.gpu.GpuVariables;
import jbind.gpu.VisibleGpus;
import jbind.options.GpuMode;
import jbind.options.Option;
import jbind.options.Options;
import jbind.topology.Gpu;

/** A request to run a step on some of its inherited cores and GPUs that no other lease has. */
public record LeaseRequest(Step step, Options options, int cores, int gpus) {
  /** A lease without GPUs must see none, because another lease may have them. */
  public Map<String, String> variablesThatHideGpus() {
    List<Gpu> all = step.node().gpus();
    boolean untouched = options.gpuMode() == GpuMode.OFF || options.leavesGpuVariables();
    // An empty ZE_AFFINITY_MASK would show them all.
    return gpus > 0 || all.isEmpty() || untouched
        ? Map.of()
        : Map.of(GpuVariables.name(all.get(0).vendor()), "-1");
  }

  /** Refuses a request that could never fit. */
  public Claim claim() {
    if (gpus > 0 && options.gpuMode() == GpuMode.OFF) {
      throw new BadInputException("--gpus cannot go with the option gpu:off; leave one out");
    }
    if (options.has(Option.CPUS)) {
      throw new BadInputException("--cores cannot go with the option cpus:, as a lease picks CPUs");
    }
    if (gpus > 0 && !step.gpuProblem().isEmpty()) {
      throw new BadInputException(
          "cannot lease GPUs: " + step.gpuProblem().split(";", 2)[0] + "; leave out --gpus");
    }
    return Claim.on(step.node(), step.allocation(), options, cores, gpus);
  }

  public Binding bind(CpusAndGpus share) {
    VisibleGpus held = step.gpusOf(0);
    VisibleGpus leased = new VisibleGpus(share.gpusAmong(held.gpus()), held.names(), "");
    return new Binding(step.withCpus(share.cpus()).withGpus(List.of(leased)), options);
  }
}
