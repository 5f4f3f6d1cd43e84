package jbind.render;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import jbind.account.LaneText;
import jbind.account.Timeline;
import jbind.job.Entry;
import jbind.job.JobReport;

/** Jobs as one page of HTML, which has no script and loads nothing. */
public final class JobPage {
  private JobPage() {}

  /** The rows, if there are any, come before the jobs. */
  public static void print(List<List<String>> rows, List<JobReport> reports, PrintWriter out)
      throws IOException {
    ReportPage.printHead(out);
    table("values", rows, out);
    reports.forEach(report -> job(report, out));
    out.println("</body></html>");
  }

  private static void job(JobReport report, PrintWriter out) {
    out.println("<h2>" + SvgBox.escape(JobLines.heading(report)) + "</h2>");
    out.println(AccountPicture.bar(report.account().shares()));
    out.println(AccountPicture.causes(report.causes(), JobLines.remarks(report)));
    table("facts", JobLines.facts(report), out);
    boolean hasSteps = !report.job().steps.isEmpty();
    table("values", hasSteps ? JobLines.steps(report.job()) : List.of(), out);
    for (Entry launch : hasSteps ? JobLines.largestSteps(report.job()) : report.job().launches()) {
      List<Timeline.Lane> ranks = lanes(launch, "rank");
      if (!ranks.isEmpty()) {
        boolean isMain = launch.equals(report.job().main().orElseThrow());
        String title = launch.isStep() ? "Step " + launch.name() : "The script";
        out.println(
            "<details"
                + (isMain ? " open" : "")
                + "><summary>"
                + SvgBox.escape(title)
                + "</summary>");
        out.println(
            AccountPicture.timeline(ranks, lanes(launch, "GPU"), launch.figures().size())
                + "</details>");
      }
    }
  }

  private static List<Timeline.Lane> lanes(Entry launch, String kind) {
    return launch.timeline().stream()
        .filter(track -> track.kind().equals(kind))
        .map(
            track ->
                new Timeline.Lane(
                    track.number(), track.host(), LaneText.parse(track.intervals()), 0))
        .toList();
  }

  private static void table(String kind, List<List<String>> rows, PrintWriter out) {
    if (!rows.isEmpty()) {
      out.println("<p><table class=" + kind + ">");
      for (List<String> row : rows) {
        out.print("<tr>");
        row.forEach(cell -> out.print("<td>" + SvgBox.escape(cell)));
      }
      out.println("</table>");
    }
  }
}
