package jbind.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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

@Command(name = "report", description = "Merge what jbind measure counted, per rank and in total.")
final class ReportCommand implements Callable<Integer> {
  enum ReportFormat {
    TABLE,
    JSON,
    CSV,
    HTML
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "The --output of jbind measure.")
  Path folder;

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
    Report report = MeasurementFolder.read(folder, includeFailed);
    PrintWriter out =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16));
    switch (format) {
      case TABLE -> ReportTable.print(report, out);
      case JSON -> ReportFormats.json(report, out);
      case CSV -> ReportFormats.csv(report, out);
      case HTML -> ReportPage.print(report, out);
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
