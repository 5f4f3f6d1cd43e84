package jbind.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.Random;
import jbind.render.ProfileFormats;
import jbind.render.ProfileJson;
import jbind.samples.RankTimes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TallyTest {
  private static final long SECOND = 1_000_000_000;

  /** Each rank is its host, cores and useful seconds out of ten, as "n1 0-3 8"; -1 is untimed. */
  private static JobProfile profile(int size, String ranks) {
    Tally tally = new Tally();
    int number = 0;
    for (String rank : ranks.split("; ", -1)) {
      String[] words = rank.split(" ", -1);
      long useful = SECOND * Integer.parseInt(words[2]);
      long span = useful < 0 ? 0 : 10 * SECOND;
      tally.add(
          new RankTimes(
              number++,
              size,
              words[0],
              words[1],
              false,
              false,
              false,
              0,
              11 * SECOND,
              span,
              Math.max(0, span - useful),
              11 * SECOND,
              5 << 20,
              false,
              0,
              0));
    }
    return tally.profile();
  }

  @Test
  void withoutSamplesTheSummaryHasTheTotalsOfAllNodes() {
    assertEquals(
        """
        profile of 4 ranks on 2 nodes: 4 cores for 11.0 s
        load balance 63% (88% within nodes, 71% between), communication efficiency 80%, parallel efficiency 50%
        44.0 s of CPU time; the largest process held 5.0 MiB\
        """,
        String.join("\n", ProfileFormats.lines(profile(4, "n1 0 8; n1 1 6; n2 0 5; n2 1 1"))));
  }

  @ParameterizedTest
  @CsvSource({
    "3, n 0 10; n 1 1, profile of only 2 of 3 ranks",
    "3, n 0 10; n 1 1; n 2 -1, over 2 ranks"
  })
  void whatIsNotCoveredIsSaid(int size, String ranks, String said) {
    String lines = ProfileFormats.lines(profile(size, ranks)).toString();
    assertTrue(lines.contains(said), lines);
  }

  @Test
  void theJsonKeepsTheKeysOfTheSecondRelease() {
    JsonObject json =
        JsonParser.parseString(ProfileJson.of(profile(4, "n1 0 8; n1 1 6; n2 0 5; n2 1 1")))
            .getAsJsonObject();
    String keys =
        """
        {size:4,ranks:4,timed_ranks:4,failed_ranks:0,nodes:2,elapsed_seconds:11,mpi_elapsed_seconds:10,\
        efficiency:{load_balance:0.625,communication:0.8,parallel:0.5,load_balance_within_nodes:0.875,\
        load_balance_between_nodes:0.7143},untimed_because:null,slowest:{rank:0,host:n1,seconds:8},cores:4,\
        cores_busy:1,cpu_seconds:44,memory_bytes:5242880,lending:null,advice:null}""";
    JsonParser.parseString(keys)
        .getAsJsonObject()
        .asMap()
        .forEach((key, value) -> assertEquals(value, json.get(key), key));
  }

  @Test
  void aDamagedLineIsLeftOutOrGivesSharesInRange() {
    String whole =
        "{'rank':1,'size':2,'host':'n','cores':'0-3','failed':false,'doubts':0,'elapsed_ns':900,'span_ns':800,'mpi_ns':300,'cpu_ns':700,'memory_bytes':9}"
            .replace('\'', '"');
    Random random = new Random(14);
    int read = 0;
    for (int round = 0; round < 2000; round++) {
      StringBuilder line = new StringBuilder(whole);
      line.setCharAt(random.nextInt(line.length()), "09-e,:\"{x".charAt(random.nextInt(9)));
      Tally tally = new Tally();
      RankTimes.read(line.toString()).ifPresent(tally::add);
      if (!tally.isEmpty()) {
        RankTimes.read(whole.replace(":1,", ":0,")).ifPresent(tally::add);
        Double parallel = tally.profile().efficiency().parallel();
        assertTrue(parallel == null || (parallel >= 0 && parallel <= 1), line::toString);
        read++;
      }
    }
    assertTrue(read > 0);
  }
}
