package jbind.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.measure.MeasurementFolder;
import jbind.measure.Report;
import jbind.render.ReportFormats;
import jbind.render.ReportPage;
import jbind.render.ReportTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Show your profiled jobs, or what jbind measure counted.")
final class ReportCommand implements Callable<Integer> {
  enum ReportFormat {
    TABLE,
    JSON,
    CSV,
    HTML
  }

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "JOB|DIR",
      description =
          "A job's id, two to compare, or the --output of jbind measure. Default: list your recent jobs.")
  List<String> names = List.of();

  @Option(
      names = "--site",
      description = "Add up the hours that a site's jobs lost, from files, folders or -.")
  boolean site;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), json, csv or html.")
  ReportFormat format = ReportFormat.TABLE;

  @Option(
      names = "--include-failed",
      description = "Use the partial counts of ranks that failed or were killed.")
  boolean includeFailed;

  @Override
  public Integer call() throws IOException {
    PrintWriter out =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16));
    List<String> warnings = print(out);
    out.flush();
    if (System.out.checkError()) {
      throw new IOException("cannot write the whole report");
    }
    for (String warning : warnings) {
      spec.commandLine().getErr().println("jbind: warning: " + Text.oneLine(warning));
    }
    return 0;
  }

  /** Returns the warnings. */
  private List<String> print(PrintWriter out) throws IOException {
    if (site) {
      if (names.isEmpty()) {
        throw new BadInputException("--site needs a file or folder of jobs' lines, or -");
      }
      return SiteReportCommand.print(names, format, out);
    }
    if (names.size() == 1
        && (Files.isDirectory(Path.of(names.get(0))) || names.get(0).contains("/"))) {
      return printMeasurement(Path.of(names.get(0)), out);
    }
    if (names.size() > 2) {
      throw new BadInputException("give one folder, one or two jobs, or add --site");
    }
    JobReportCommand.print(names, format, out);
    return List.of();
  }

  private List<String> printMeasurement(Path folder, PrintWriter out) throws IOException {
    Report report = MeasurementFolder.read(folder, includeFailed);
    switch (format) {
      case TABLE -> ReportTable.print(report, out);
      case JSON -> ReportFormats.json(report, out);
      case CSV -> ReportFormats.csv(report, out);
      case HTML -> ReportPage.print(report, out);
    }
    return report.warnings();
  }
}
