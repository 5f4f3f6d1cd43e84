package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import jbind.config.SiteConfig;
import jbind.flux.FluxJob;
import jbind.hwperf.Hooks;
import jbind.hwperf.Host;
import jbind.hwperf.Job;
import jbind.hwperf.Settings;
import jbind.hwperf.Status;
import jbind.input.BadInputException;
import jbind.linux.Ownership;
import jbind.slurm.SlurmJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "hwperf", description = "Show or end this node's grant of hardware counters.")
final class HwperfCommand implements Callable<Integer> {
  enum Action {
    STATUS,
    REVOKE,
    PROLOG,
    EPILOG
  }

  private final Host host = new Host(Path.of("/"));
  private final Map<String, String> variables = System.getenv();
  private final Status status = new Status(host, HwperfCommand::settings);

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "ACTION",
      arity = "0..1",
      description = {
        "status: what is open, and for whom (the default).",
        "revoke: put every setting back, as root.",
        "prolog, epilog: what the scheduler's hooks run."
      })
  Action action = Action.STATUS;

  @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
  boolean dryRun;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (dryRun || action == Action.STATUS) {
      describe().forEach(out::println);
      return 0;
    }
    Hooks hooks = new Hooks(host, HwperfCommand::settings, out);
    if (action == Action.PROLOG) {
      hooks.prolog(job());
    } else if (action == Action.EPILOG) {
      hooks.epilog(job().id());
    } else if (Ownership.self() == 0) {
      hooks.revoke();
    } else {
      throw new BadInputException("only root can revoke; 'jbind hwperf status' works for anyone");
    }
    return 0;
  }

  private List<String> describe() throws IOException {
    return switch (action) {
      case STATUS ->
          status.describe(
              Optional.ofNullable(variables.get("SLURM_JOB_ID")).map(n -> "slurm-" + n));
      case REVOKE -> status.previewRevoke(Optional.empty());
      case PROLOG -> status.previewProlog(job());
      case EPILOG -> status.previewRevoke(Optional.of(job().id()));
    };
  }

  /** A Flux that Slurm started passes Slurm's variables on, but never the other way round. */
  private Job job() {
    return variables.getOrDefault("FLUX_JOB_ID", "").isEmpty()
        ? new SlurmJob(host, variables)
        : new FluxJob(host, variables);
  }

  private static Settings settings() {
    return SiteConfig.load(SiteConfig.PATH).hwperf();
  }
}
