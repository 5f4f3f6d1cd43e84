package jbind.render;

import static jbind.hours.JobLines.job;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import jbind.hours.JobLines;
import jbind.hours.SiteHours;
import org.junit.jupiter.api.Test;

class HoursFormatsTest {
  private static final String NAME = "=1,\"<b>\033[2J\n%s";

  /** A slow node, a user, a program and a warning all hold the name. */
  private static final String LOG =
      (job(NAME, NAME, true) + job("user2", NAME, true) + job("user3", NAME, true)).repeat(2)
          + job("user1", "n1", false).replace("files", "<b>");

  private interface Format {
    void print(SiteHours site, PrintWriter out) throws IOException;
  }

  private static String printed(Format format, String log) throws IOException {
    StringWriter text = new StringWriter();
    format.print(JobLines.read(log), new PrintWriter(text));
    assertFalse(text.toString().contains("\033"));
    return text.toString();
  }

  @Test
  void theTableKeepsANameOnItsLine() throws IOException {
    assertTrue(printed(HoursTable::print, LOG).startsWith("6 jobs held 48 core-hours and lost 24"));
    assertTrue(printed(HoursTable::print, LOG).contains("Node =1,\"<b> [2J %s is slow"));
    assertEquals("No job's line was found.\n", printed(HoursTable::print, ""));
  }

  @Test
  void theTableShowsTenNamesAndCsvShowsAll() throws IOException {
    StringBuilder log = new StringBuilder();
    for (int node = 0; node < 12; node++) {
      log.append(job("user1", "host" + node, false));
    }
    assertEquals(2 * 10, linesWith("host", printed(HoursTable::print, log.toString())));
    assertEquals(2 * 12, linesWith("host", printed(HoursCsv::print, log.toString())));
  }

  private static long linesWith(String word, String text) {
    return text.lines().filter(line -> line.contains(word)).count();
  }

  @Test
  void jsonKeepsNamesExactAndUnmeasuredCausesNull() throws IOException {
    JsonObject report = JsonParser.parseString(printed(HoursJson::print, LOG)).getAsJsonObject();
    JsonObject causes = report.getAsJsonObject("core_hours").getAsJsonObject("causes");
    assertEquals(18, causes.get("files").getAsDouble());
    assertTrue(causes.get("paging").isJsonNull());
    JsonObject slow = report.getAsJsonArray("slow_nodes").get(0).getAsJsonObject();
    assertEquals(NAME, slow.get("name").getAsString());
    assertEquals(1, report.getAsJsonArray("warnings").size());
  }

  @Test
  void csvHoldsNoFormula() throws IOException {
    String csv = printed(HoursCsv::print, LOG);
    assertTrue(csv.contains("\ncore,node,\"'=1,\"\"<b> [2J %s\",6,12,6,files,true\n"), csv);
    assertTrue(csv.contains("\ncore,cause,paging,,,,,\n"), csv);
  }

  @Test
  void thePageHoldsNoMarkupOfAUser() throws IOException {
    String page = printed(HoursPage::print, LOG);
    assertFalse(page.contains("<b>"));
    assertTrue(page.contains("<td>=1,\"&lt;b&gt; [2J %s</td>"));
  }
}
