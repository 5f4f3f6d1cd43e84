package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import jbind.hours.SiteHours;
import jbind.hours.SiteLogs;
import jbind.render.HoursCsv;
import jbind.render.HoursJson;
import jbind.render.HoursPage;
import jbind.render.HoursTable;

/** The part of {@code jbind report} that {@code --site} selects. */
final class SiteReportCommand {
  private SiteReportCommand() {}

  /** Returns the warnings. The caller flushes {@code out}. */
  static List<String> print(List<String> paths, ReportCommand.ReportFormat format, PrintWriter out)
      throws IOException {
    SiteHours site = SiteLogs.read(paths, System.in);
    switch (format) {
      case TABLE -> HoursTable.print(site, out);
      case JSON -> HoursJson.print(site, out);
      case CSV -> HoursCsv.print(site, out);
      case HTML -> HoursPage.print(site, out);
    }
    return site.warnings();
  }
}
