package jbind.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import jbind.base.Text;
import jbind.doctor.Doctor;
import jbind.doctor.Finding;
import jbind.doctor.Finding.Severity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = {
      "Checks this node's set-up, and changes nothing.",
      "Each warning and error comes with its fix. The exit status is 1 if there is an error."
    })
final class DoctorCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print only what makes the exit status 1.")
  boolean quiet;

  @Option(names = "--strict", description = "Exit with 1 after a warning too.")
  boolean strict;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for each of the scheduler's answers (default: 10).")
  String timeout = "10";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Check only this jbind.yaml, before it is rolled out.")
  Path draft;

  private boolean failed;

  @Override
  public Integer call() {
    int seconds = Text.number("--timeout", timeout, 1, 3600);
    Path prefix = Path.of(System.getProperty("jbind.prefix") + "/");
    if (draft == null) {
      new Doctor(prefix, System.getenv(), seconds).examine(this::print);
    } else {
      Doctor.examineDraft(draft, this::print);
    }
    return failed ? 1 : 0;
  }

  private void print(Finding finding) {
    boolean fails = finding.level().compareTo(strict ? Severity.WARNING : Severity.ERROR) >= 0;
    failed |= fails;
    if (quiet && !fails) {
      return;
    }
    PrintWriter out = spec.commandLine().getOut();
    String level = finding.level().name().toLowerCase(Locale.ROOT);
    out.printf("%-8s %s: %s%n", level, finding.subject(), Text.oneLine(finding.text()));
    if (!finding.fix().isEmpty()) {
      out.printf("%-8s fix: %s%n", "", Text.oneLine(finding.fix()));
    }
  }
}
