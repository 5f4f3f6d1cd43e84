package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.cli.ReportCommand.ReportFormat;
import jbind.job.JobReport;
import jbind.recording.Jobs;
import jbind.render.JobJson;
import jbind.render.JobLines;
import jbind.render.JobPage;

/**
 * What {@code jbind report} shows of the user's jobs: the recent ones, one, or two side by side.
 */
final class JobReportCommand {
  private static final int RECENT = 20;

  private JobReportCommand() {}

  static void print(List<String> ids, ReportFormat format, PrintWriter out) throws IOException {
    Jobs jobs = new Jobs(System.getenv());
    List<JobReport> reports = new ArrayList<>(ids.isEmpty() ? jobs.recent(RECENT) : List.of());
    for (String id : ids) {
      List<JobReport> found = jobs.withId(id);
      if (found.isEmpty()) {
        throw new BadInputException(
            Text.quote(id)
                + " is not a folder of jbind measure, nor a profiled job with a record in "
                + jobs.place());
      }
      if (found.size() > 1 && ids.size() > 1) {
        throw new BadInputException(
            Text.quote(id) + " is an array; name one task, as in " + found.get(0).job().facts.id());
      }
      reports.addAll(found);
    }
    boolean isList = ids.isEmpty() || reports.size() > ids.size();
    List<List<String>> rows =
        isList
            ? JobLines.list(reports)
            : reports.size() == 2 ? JobLines.comparison(reports.get(0), reports.get(1)) : List.of();
    switch (format) {
      case TABLE ->
          out.print(
              reports.isEmpty()
                  ? "no profiled job has a record in " + Text.oneLine(jobs.place()) + "\n"
                  : rows.isEmpty() ? JobLines.table(reports.get(0)) : JobLines.aligned(rows));
      case JSON ->
          out.println(
              JobJson.text(
                  rows.isEmpty()
                      ? JobJson.of(reports.get(0), true)
                      : Map.of(
                          "jobs",
                          reports.stream().map(report -> JobJson.of(report, !isList)).toList())));
      case CSV -> JobJson.csv(reports, out);
      case HTML -> JobPage.print(rows, isList ? List.of() : reports, out);
    }
  }
}
