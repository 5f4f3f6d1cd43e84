package jbind.launch;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.input.BadInputException;
import jbind.placement.Claim;
import jbind.placement.Option;
import jbind.placement.Options;
import jbind.placement.Share;
import jbind.topology.Gpu;

/** The wish to run a step on a part of what it inherited that no other lease has. */
public record LeaseRequest(Step step, Options options, int cores, int gpus) {
  /** Binds the step to its lease. What can never work is refused before any waiting. */
  public Binding take(boolean wait, PrintWriter err) throws IOException, InterruptedException {
    Claim claim = claim();
    Binding unused = bind(claim.grant(step.node(), List.of(), List.of()).orElseThrow());
    try (LeaseBook book = new LeaseBook()) {
      LeaseQueue queue = new LeaseQueue(book, step.node(), claim);
      Optional<Share> share = queue.tryNow();
      if (share.isPresent()) {
        return bind(share.get());
      }
      String wish = "--cores " + cores + (gpus > 0 ? " --gpus " + gpus : "");
      if (!wait) {
        throw new IOException(
            "your other leases leave no room for " + wish + "; try later, or without --no-wait");
      }
      if (options.isOn(Option.VERBOSE)) {
        err.println("jbind: waiting until your other leases leave room for " + wish);
      }
      return bind(queue.await());
    }
  }

  /** The variables that hide the GPUs from a lease without any, as they may be another's. */
  public Map<String, String> gpuBlinds() {
    List<Gpu> all = step.node().gpus();
    boolean untouched = options.isOff(Option.GPU) || options.isOn(Option.VISIBLE_DEVICES);
    // An empty ZE_AFFINITY_MASK would show them all.
    return gpus > 0 || all.isEmpty() || untouched
        ? Map.of()
        : Map.of(GpuVariables.name(all.get(0).vendor()), "-1");
  }

  private Claim claim() {
    if (gpus > 0 && options.isOff(Option.GPU)) {
      throw new BadInputException("--gpus cannot go with the option gpu:off; leave one out");
    }
    if (gpus > 0 && !step.gpuProblem().isEmpty()) {
      throw new BadInputException(
          "cannot lease GPUs: " + step.gpuProblem().split(";", 2)[0] + "; leave out --gpus");
    }
    return Claim.on(step.node(), step.allocation(), options, cores, gpus);
  }

  Binding bind(Share share) {
    VisibleGpus held = step.gpusOf(0);
    VisibleGpus leased = new VisibleGpus(share.gpusAmong(held.gpus()), held.names(), "");
    return new Binding(step.withCpus(share.cpus()).withGpus(List.of(leased)), options);
  }
}
