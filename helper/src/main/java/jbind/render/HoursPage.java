package jbind.render;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import jbind.hours.Resource;
import jbind.hours.SiteHours;

/** A site's largest losses as one page of HTML, which has no script and loads nothing. */
public final class HoursPage {
  private HoursPage() {}

  public static void print(SiteHours site, PrintWriter out) throws IOException {
    ReportPage.printHead(out);
    site.warnings().forEach(warning -> out.println(element("p", "Warning: " + warning)));
    HoursTable.findings(site).forEach(line -> out.println(element("p", line)));
    for (Resource resource : Resource.values()) {
      for (List<List<String>> table : HoursTable.tables(site, resource)) {
        out.println(element("h2", "Lost " + resource.word() + "-hours by " + table.get(0).get(0)));
        out.println("<table class=values>");
        for (List<String> row : table) {
          out.print("<tr>");
          row.forEach(cell -> out.print(element("td", cell)));
          out.println();
        }
        out.println("</table>");
      }
    }
    out.println("</body></html>");
  }

  private static String element(String tag, String text) {
    return "<" + tag + ">" + SvgBox.escape(text) + "</" + tag + ">";
  }
}
