package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import jbind.hwperf.HookMain;
import jbind.hwperf.grant.Status;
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

  private final Status status = new Status(HookMain.host(), HookMain::settings);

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
    HookMain.run(action.name().toLowerCase(Locale.ROOT), out);
    return 0;
  }

  private List<String> describe() throws IOException {
    return switch (action) {
      case STATUS ->
          status.describe(
              Optional.ofNullable(System.getenv("SLURM_JOB_ID")).map(n -> "slurm-" + n));
      case REVOKE -> status.previewRevoke(Optional.empty());
      case PROLOG -> status.previewProlog(HookMain.job(status.host()));
      case EPILOG -> status.previewRevoke(Optional.of(HookMain.job(status.host()).id()));
    };
  }
}
