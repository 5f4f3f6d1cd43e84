package jbind.hours;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobLineParserTest {
  private static final String JOB = JobLines.job("user1", "n1", false);

  private static String refusal(String line) {
    return assertThrows(BadLineException.class, () -> JobLineParser.parse(line)).getMessage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          job":1          | job":2                     | its version is newer
          "jbind_job":1,  | ``                         | a key is missing
          "user1"         | 7                          | 'user' is not text
          3600            | "3600"                     | 'seconds' is not a number
          3600            | NaN                        | it is not the JSON of a job
          3600            | 1e999                      | it is not the JSON of a job
          3600            | 1e300                      | 'seconds' is out of range
          3600            | -1                         | 'seconds' is out of range
          3600,"cores":8  | 3e7,"cores":1000000        | it claims too many hours
          3600,"cores":8,"gpus":2 | 3e7,"cores":8,"gpus":999 | it claims too many hours
          "cores":8       | "cores":8.5                | 'cores' is not a whole number
          "cores":8       | "cores":8,"cores":9        | it repeats a key
          "cores":8       | "cores":1                  | its nodes have more cores than the job
          0.375           | 0.3                        | its shares do not add up to 1
          0.375           | -0.375                     | 'files' is out of range
          files           | gpu-starved                | the cause 'gpu-starved' is unknown
          false           | "false"                    | it is not the JSON of a job
          ,"blamed":false | ``                         | a key of a node is missing
          }]              | },{"host":"n1","cores":1,"blamed":true}] | it lists a node twice
          ]}              | ]}{}                       | it is not the JSON of a job
          """)
  void refusesFalseLines(String good, String bad, String reason) {
    assertEquals(reason, refusal(JOB.replace(good, bad)));
  }

  @Test
  void refusesWhatIsTooDeepOrTooLong() {
    String deep = "[".repeat(20_000) + "]".repeat(20_000);
    assertEquals(
        "it is not the JSON of a job", refusal("{\"new\":" + deep + "," + JOB.substring(1)));
    assertEquals("'user' is too long", refusal(JobLines.job("u".repeat(256), "n1", false)));
    String nodes = "{\"host\":\"n\",\"cores\":0,\"blamed\":true},".repeat(48);
    assertEquals("it lists too many nodes", refusal(JOB.replace("[", "[" + nodes)));
  }

  @Test
  void skipsKeysOfLaterVersions() throws BadLineException {
    String later = JOB.replace("\"cores\"", "\"new\":{\"a\":[1,null]},\"cores\"");
    assertEquals(4, JobLineParser.parse(later).hours().cores().lost());
  }

  @Test
  void aMutatedLineIsEitherSoundOrCountedAndSparesTheNext() throws IOException {
    List<String> values =
        List.of("null", "-1", "0", "1", "1e7", "1e308", "3", "true", "\"x\"", "[]", "{}", "\"\"");
    List<MatchResult> tokens =
        Pattern.compile("\"[^\"]*\"|[\\w.]+").matcher(JOB).results().toList();
    Random random = new Random(1);
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
      MatchResult token = tokens.get(random.nextInt(tokens.size()));
      String value = values.get(random.nextInt(values.size()));
      String line = JOB.substring(0, token.start()) + value + JOB.substring(token.end());
      byte[] bytes = (line + JOB).getBytes(UTF_8);
      if (random.nextBoolean()) {
        bytes[1 + random.nextInt(line.length() - 2)] = (byte) (11 + random.nextInt(245));
      }
      SiteHours site = JobLines.read(bytes);
      String input = new String(bytes, UTF_8);
      assertEquals(2, site.total(Resource.CORE).jobs() + site.warnings().size(), input);
      for (Resource resource : Resource.values()) {
        HoursByUse total = site.total(resource);
        assertTrue(total.lost() >= 1 && total.lost() <= 1.02 * total.held(), input);
        assertTrue(total.held() <= 20e6 + 8, input);
      }
      accepted += site.warnings().isEmpty() ? 1 : 0;
    }
    assertTrue(accepted > 100 && accepted < 2900, "Both outcomes must occur: " + accepted);
  }
}
