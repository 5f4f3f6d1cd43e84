package jbind.lease;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.binding.Binding;
import jbind.binding.Step;
import jbind.gpu.GpuVariables;
import jbind.gpu.VisibleGpus;
import jbind.options.GpuMode;
import jbind.options.Options;
import jbind.topology.Gpu;

/** A request to run a step on some of its inherited cores and GPUs that no other lease has. */
public record LeaseRequest(Step step, Options options, int cores, int gpus) {
  /** Binds the step to its lease. What can never work is refused before any waiting. */
  public Binding take(boolean wait, PrintWriter err) throws IOException, InterruptedException {
    Claim claim = claim();
    refuseIfUnplannable(claim);
    try (LeaseBook book = new LeaseBook()) {
      LeaseQueue queue = new LeaseQueue(book, step.node(), claim);
      Optional<CpusAndGpus> share = queue.tryNow();
      if (share.isPresent()) {
        return bind(share.get());
      }
      String wish = "--cores " + cores + (gpus > 0 ? " --gpus " + gpus : "");
      if (!wait) {
        throw new IOException(
            "your other leases leave no room for " + wish + "; try later, or without --no-wait");
      }
      if (options.isVerbose()) {
        err.println("jbind: waiting until your other leases leave room for " + wish);
      }
      return bind(queue.await());
    }
  }

  /** Plans the lease as if the node were idle, which throws if the options cannot work. */
  private void refuseIfUnplannable(Claim claim) {
    bind(claim.grant(step.node(), List.of(), List.of()).orElseThrow());
  }

  /** A lease without GPUs must see none, because another lease may have them. */
  public Map<String, String> variablesThatHideGpus() {
    List<Gpu> all = step.node().gpus();
    boolean untouched = options.gpuMode() == GpuMode.OFF || options.leavesGpuVariables();
    // An empty ZE_AFFINITY_MASK would show them all.
    return gpus > 0 || all.isEmpty() || untouched
        ? Map.of()
        : Map.of(GpuVariables.name(all.get(0).vendor()), "-1");
  }

  private Claim claim() {
    if (gpus > 0 && options.gpuMode() == GpuMode.OFF) {
      throw new BadInputException("--gpus cannot go with the option gpu:off; leave one out");
    }
    if (gpus > 0 && !step.gpuProblem().isEmpty()) {
      throw new BadInputException(
          "cannot lease GPUs: " + step.gpuProblem().split(";", 2)[0] + "; leave out --gpus");
    }
    return Claim.on(step.node(), step.allocation(), options, cores, gpus);
  }

  Binding bind(CpusAndGpus share) {
    VisibleGpus held = step.gpusOf(0);
    VisibleGpus leased = new VisibleGpus(share.gpusAmong(held.gpus()), held.names(), "");
    return new Binding(step.withCpus(share.cpus()).withGpus(List.of(leased)), options);
  }
}
