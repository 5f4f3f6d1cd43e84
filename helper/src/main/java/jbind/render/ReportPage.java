package jbind.render;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import jbind.account.Cause;
import jbind.account.Timeline;
import jbind.base.Amounts;
import jbind.measure.ProfileValues;
import jbind.measure.Report;
import jbind.measure.Row;
import jbind.profile.JobProfile;

/** A report as one page of HTML, which has no script and loads nothing. */
public final class ReportPage {
  /** Browsers are slow with more, and nobody reads them. */
  private static final int MOST_ROWS = 2000;

  private static final int MOST_UNFOLDED_ROWS = 32;

  private final PrintWriter out;

  private ReportPage(PrintWriter out) {
    this.out = out;
  }

  public static void print(Report report, PrintWriter out) throws IOException {
    printHead(out);
    ReportPage page = new ReportPage(out);
    report.warnings().forEach(warning -> page.element("p", "Warning: " + warning));
    Map<String, List<Row>> launches =
        report.rows().stream().collect(Collectors.groupingBy(Row::launch));
    report
        .profiles()
        .forEach(
            (name, profile) ->
                page.profile(name, profile, report.timelines().get(name), launches.get(name)));
    page.tables(report);
    out.println("</body></html>");
  }

  static void printHead(PrintWriter out) throws IOException {
    try (InputStream head = ReportPage.class.getResourceAsStream("/jbind/report-head.html")) {
      out.print(new String(head.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  private void profile(String launch, JobProfile profile, Timeline timeline, List<Row> ranks) {
    element("h2", launch + ": " + ProfileFormats.heading(profile));
    if (profile.account() != null) {
      out.println(AccountPicture.bar(profile.account().shares()));
      List<Cause> causes = profile.account().causes();
      List<String> lines = AccountLines.of(profile.account());
      out.println(AccountPicture.causes(causes, lines.subList(causes.size(), lines.size())));
      out.println(
          AccountPicture.timeline(
              List.copyOf(timeline.lanes()), timeline.gpuLanes(), profile.ranks()));
    }
    out.println("<ul>");
    ProfileFormats.figures(profile).forEach(line -> element("li", line));
    out.println("</ul>");
    open("Each rank's times and cores", ranks.size());
    List<Row> shown = extremes(ranks);
    if (shown.size() < ranks.size()) {
      element("p", "These are the " + shown.size() + " ranks with the least and most useful time.");
    }
    double longest = shown.stream().mapToDouble(ReportPage::drawnSeconds).max().orElse(0);
    out.println(
        """
        <table class=ranks><tr><th>Rank<th>Node<th>CPUs<th>Its cores, by NUMA domain<th class=wide>\
        <i class=useful></i>Useful <i class=mpi></i>MPI <i class=untimed></i>Not timed\
        <th>Useful<th>MPI""");
    shown.forEach(rank -> rank(rank, longest));
    out.println("</table></details>");
  }

  /** A long table starts folded, so that it hides nothing. */
  private void open(String title, int rows) {
    out.println("<details" + (rows > MOST_UNFOLDED_ROWS ? "" : " open") + ">");
    element("summary", title);
  }

  private static double usefulOrNone(Row rank) {
    return Objects.requireNonNullElse(rank.value(ProfileValues.USEFUL), -1.0);
  }

  /** Half from each end, in the order of the ranks. */
  private static List<Row> extremes(List<Row> ranks) {
    if (ranks.size() <= MOST_ROWS) {
      return ranks;
    }
    double[] sorted = ranks.stream().mapToDouble(ReportPage::usefulOrNone).toArray();
    Arrays.sort(sorted);
    double low = sorted[MOST_ROWS / 2];
    double high = sorted[sorted.length - MOST_ROWS / 2 - 1];
    long ties = MOST_ROWS - Arrays.stream(sorted).filter(time -> time < low || time > high).count();
    List<Row> shown = new ArrayList<>();
    for (Row rank : ranks) {
      double time = usefulOrNone(rank);
      if (time < low || time > high || ((time == low || time == high) && ties-- > 0)) {
        shown.add(rank);
      }
    }
    return shown;
  }

  private static double drawnSeconds(Row rank) {
    Double mpi = rank.value(ProfileValues.MPI);
    return mpi == null
        ? Objects.requireNonNullElse(rank.value(ProfileValues.ELAPSED), 0.0)
        : mpi + usefulOrNone(rank);
  }

  private void rank(Row rank, double longest) {
    Double useful = rank.value(ProfileValues.USEFUL);
    Double mpi = rank.value(ProfileValues.MPI);
    out.print("<tr>");
    List.of("" + rank.rank(), rank.host(), rank.cpus()).forEach(text -> element("td", text));
    out.print("<td>" + (rank.place() == null ? "" : PlaceStrip.svg(rank.place())) + "<td>");
    if (useful != null) {
      bar("useful", useful / longest);
      bar("mpi", mpi / longest);
    } else if (drawnSeconds(rank) > 0) {
      bar("untimed", drawnSeconds(rank) / longest);
    } else {
      out.print(SvgBox.escape(rank.status()));
    }
    for (Double seconds : Arrays.asList(useful, mpi)) {
      element("td", seconds == null ? "unknown" : Amounts.seconds(seconds));
    }
  }

  private void bar(String kind, double share) {
    out.printf(Locale.ROOT, "<i class=%s style=\"width:%.2f%%\"></i>", kind, 99.9 * share);
  }

  private void tables(Report report) {
    List<Row> shown = report.rows().subList(0, Math.min(MOST_ROWS, report.rows().size()));
    for (ReportTable table : ReportTable.of(report, shown)) {
      open(
          table.region().isEmpty() ? "All values" : "Region " + table.region(),
          report.profiles().isEmpty() ? 0 : shown.size());
      if (shown.size() < report.rows().size()) {
        element("p", "These are the first " + shown.size() + " ranks. The totals are of all.");
      }
      out.println("<table class=values>");
      table.eachLine(
          cells -> {
            out.print("<tr>");
            cells.forEach(text -> element("td", text));
          });
      out.println("</table></details>");
    }
  }

  private void element(String tag, String text) {
    out.println("<" + tag + ">" + SvgBox.escape(text) + "</" + tag + ">");
  }
}
