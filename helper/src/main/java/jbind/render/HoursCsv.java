package jbind.render;

import static jbind.render.ReportFormats.csvFields;
import static jbind.render.ReportFormats.exact;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import jbind.hours.HoursByName;
import jbind.hours.HoursByUse;
import jbind.hours.Resource;
import jbind.hours.SiteHours;

/** A site's hours as CSV, with a line for every cause, user, program and node. */
public final class HoursCsv {
  private HoursCsv() {}

  public static void print(SiteHours site, PrintWriter out) {
    out.print("resource,by,name,jobs,held_hours,lost_hours,main_cause,slow\n");
    Set<String> slowNodes = site.slowNodes().keySet();
    for (Resource resource : Resource.values()) {
      String word = resource.word().toLowerCase(Locale.ROOT);
      HoursByUse total = site.total(resource);
      out.print(csvFields(word, "site", "") + figures(total) + "\n");
      for (String cause : resource.causes()) {
        String lost = Objects.toString(exact(total.lostTo(cause)), "");
        out.print(csvFields(word, "cause", cause, "", "", lost, "") + "\n");
      }
      for (HoursByName ranking : site.rankings()) {
        String kind = ranking.kind();
        for (HoursByName.Ranked row : ranking.byLoss(resource)) {
          String slow = kind.equals("node") ? "" + slowNodes.contains(row.name()) : "";
          HoursByUse own = row.hours().of(resource);
          out.print(csvFields(word, kind, row.name()) + figures(own) + slow + "\n");
        }
        HoursByUse remainder = ranking.remainder().of(resource);
        if (remainder.jobs() > 0) {
          out.print(csvFields(word, "merged-" + kind + "s", "") + figures(remainder) + "\n");
        }
      }
    }
  }

  private static String figures(HoursByUse hours) {
    String cause = Objects.toString(hours.mainCause(), "");
    return csvFields("" + hours.jobs(), exact(hours.held()), exact(hours.lost()), cause);
  }
}
