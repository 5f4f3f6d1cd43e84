package jbind.hours;

import static jbind.hours.JobLines.job;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteHoursTest {
  @Test
  void aNodeGetsItsCoresPartOfTheLoss() throws IOException {
    HoursByName nodes = JobLines.read(job("user1", "n1", false)).rankings().get(2);
    HeldHours node = nodes.byLoss(Resource.CORE).get(0).hours();
    assertEquals(1, node.cores().lost());
    assertEquals(0.25, node.gpus().lost());
    assertEquals("files", node.cores().mainCause());
  }

  /** Each word is a user's jobs on the node, with B for one that blames it. */
  @ParameterizedTest
  @CsvSource({
    "BB BB B, true",
    "BB BB BB- -, true",
    "BB B B, false",
    "BBBBBBBB BBBBBBBB, false",
    "BBBBBBBBBBBB B-- B--, false",
    "BBBB BBBB BBBB - - -, false",
    "BB BB BB ------, false"
  })
  void aNodeIsSlowOnlyIfMostJobsAndUsersAgree(String users, boolean slow) throws IOException {
    StringBuilder log = new StringBuilder();
    int user = 1;
    for (int i = 0; i < users.length(); i++) {
      char mark = users.charAt(i);
      if (mark == ' ') {
        user++;
      } else {
        log.append(job("user" + user, "n4", mark == 'B'));
      }
    }
    assertEquals(slow ? Set.of("n4") : Set.of(), JobLines.read("" + log).slowNodes().keySet());
  }

  @Test
  void aFloodOfNamesKeepsTheTotalsAndALargeLossThatComesLate() throws IOException {
    StringBuilder log = new StringBuilder();
    for (int i = 0; i < 21_000; i++) {
      log.append(job(i > 12_000 && i % 100 == 0 ? "large" : "user" + i, "n" + i, false));
    }
    SiteHours site = JobLines.read(log.toString());
    HoursByName users = site.rankings().get(0);
    List<HoursByName.Ranked> rows = users.byLoss(Resource.CORE);
    assertTrue(rows.size() <= 10_000);
    assertEquals("large", rows.get(0).name());
    double listed = rows.stream().mapToDouble(row -> row.hours().cores().lost()).sum();
    assertEquals(4 * 21_000, listed + users.remainder().cores().lost());
    assertEquals(4 * 21_000, site.total(Resource.CORE).lost());
    assertEquals(3, site.warnings().size());
  }

  @Test
  void warnsOfOneJobThatOutweighsAllOthers() throws IOException {
    String large = job("user2", "n1", false).replace("\"cores\":8", "\"cores\":7200");
    assertEquals(
        List.of("one job of 'user2' claims 90% of all core-hours; check that its line is true"),
        JobLines.read(job("user1", "n1", false).repeat(100) + large).warnings());
  }
}
