package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import jbind.base.Text;
import jbind.measure.MeasurementFolder;
import jbind.measure.Report;
import jbind.render.ReportFormats;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Merge what jbind measure counted, per rank and in total.")
final class ReportCommand implements Callable<Integer> {
  enum ReportFormat {
    TABLE,
    JSON,
    CSV
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "The --output of jbind measure.")
  Path folder;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), json or csv.")
  ReportFormat format = ReportFormat.TABLE;

  @Option(
      names = "--include-failed",
      description = "Use the partial counts of ranks that failed or were killed.")
  boolean includeFailed;

  @Override
  public Integer call() throws IOException {
    Report report = MeasurementFolder.read(folder, includeFailed);
    PrintWriter out = spec.commandLine().getOut();
    switch (format) {
      case TABLE -> ReportFormats.table(report, out);
      case JSON -> ReportFormats.json(report, out);
      case CSV -> ReportFormats.csv(report, out);
    }
    out.flush();
    if (System.out.checkError()) {
      throw new IOException("cannot write the whole report");
    }
    for (String warning : report.warnings()) {
      spec.commandLine().getErr().println("jbind: warning: " + Text.oneLine(warning));
    }
    return 0;
  }
}
