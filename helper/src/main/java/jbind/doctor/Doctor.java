package jbind.doctor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jbind.config.SiteConfig;
import jbind.hwperf.HookMain;
import jbind.hwperf.switches.Host;

/** Checks a node, and changes nothing. */
public final class Doctor {
  private final Path prefix;
  private final Programs programs;
  private final Optional<SlurmSite> slurm;
  private final Optional<FluxSite> flux;
  private final UsedFiles uses = new UsedFiles();

  /** Each outside command gets {@code seconds}. */
  public Doctor(Path prefix, Map<String, String> variables, int seconds) {
    this.prefix = prefix;
    programs = new Programs(new Host(Path.of("/")), variables, seconds);
    slurm = SlurmSite.find(programs);
    flux = programs.find("flux").map(program -> new FluxSite(programs, program));
  }

  /** Checks a jbind.yaml that is not yet in place, and nothing else. */
  public static void examineDraft(Path file, Consumer<Finding> reader) {
    Reporter report = new Reporter("configuration", reader);
    if (ConfigurationCheck.passes(report, () -> SiteConfig.loadDraft(file))) {
      report.ok(file + " is valid");
    }
  }

  public void examine(Consumer<Finding> reader) {
    Reporter report = new Reporter("scheduler", reader);
    InstallationChecks installation = new InstallationChecks(prefix);
    report.check("java", installation::java);
    report.check("libhwloc", installation::hwloc);
    report.check("configuration", installation::configuration);
    report.check("cache", installation::cache);

    slurm.ifPresent(site -> new SlurmChecks(prefix, site, uses).run(report, installation.node()));
    flux.ifPresent(site -> report.check("flux", about -> examineFlux(about, site)));
    if (slurm.isEmpty() && flux.isEmpty()) {
      report.note("found neither Flux nor a Slurm with a slurm.conf; PATH and SLURM_CONF count");
    }
    report.check("files", new OwnershipCheck(prefix, uses.all())::run);

    CounterChecks counters = new CounterChecks(programs, installation.hwperf());
    report.check("grant", about -> counters.grant(about, this::holds));
    if (!uses.hooks().isEmpty()) {
      report.check("perf", counters::paranoid);
    }
    report.check("likwid", counters::likwid);
    report.check("nvidia", counters::nvidia);
  }

  private void examineFlux(Reporter report, FluxSite site) throws IOException {
    Path directory = site.directory();
    report.check("flux plugin", new FluxPluginCheck(prefix, directory, uses)::run);
    int slurmsHooks = uses.hooks().size();
    report.check("flux hooks", new FluxHwperfChecks(prefix, site, directory, uses)::run);
    if (uses.hooks().size() > slurmsHooks) {
      report.check(
          "flux timeout",
          about -> TimeoutCheck.flux(about, HookMain.hookTimeout(), site.config(directory)));
    }
  }

  private boolean holds(String job) throws IOException {
    String number = job.substring(job.indexOf('-') + 1);
    if (job.startsWith("slurm-") && slurm.isPresent()) {
      return slurm.get().holds(number);
    }
    if (job.startsWith("flux-") && flux.isPresent()) {
      return flux.get().holds(number);
    }
    throw new IOException(job + " has a grant, and its scheduler was not found");
  }
}
