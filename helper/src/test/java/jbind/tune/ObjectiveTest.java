package jbind.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import jbind.base.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectiveTest {
  @TempDir Path folder;

  private Optional<String> find(String pattern, String output) throws IOException {
    return Objective.of("--maximize", pattern, true)
        .find(Files.writeString(folder.resolve("output"), output));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Performance:            | Performance:       48.514        0.495            | 48.514
          ([0-9.]+) timesteps/s   | Performance: 86.1 tau/day, 199.4 timesteps/s      | 199.4
          ^rate                   | rate=1.5D+02,                                     | 150
          took                    | It took 12.5.                                     | 12.5
          took (.*)               | took .5e1s                                        | 5
          rate                    | rate 1,234.5                                      | NaN
          took                    | took 1:30                                         | NaN
          rate                    | rate -3                                           | NaN
          rate                    | rate 0.000                                        | NaN
          rate                    | rate nan after 5 steps                            | NaN
          rate                    | rate 1e999                                        | NaN
          """)
  void onlyAPlainPositiveNumberIsAFigure(String pattern, String line, double figure)
      throws IOException {
    assertEquals(
        figure, Objective.value(find(pattern, "start\n" + line + "\nend\n").orElseThrow()));
  }

  @Test
  void theLastLineWithANumberCountsWhateverEndsIt() throws IOException {
    assertEquals(Optional.of("3"), find("^rate (\\d)$", "rate 1\rrate 2\r\nrate 3\r\n\r\n"));
    assertEquals(Optional.of("1"), find("rate", "rate 1\nrate unknown"));
    assertEquals(Optional.empty(), find("rate", ""));
  }

  @Test
  void aLineIsFoundWhereverThePiecesOfTheOutputMeet() throws IOException {
    Random random = new Random(1);
    for (int after = (1 << 20) - 4096 - 12; after < (1 << 20) - 4096 + 2; after++) {
      String output = "x".repeat(random.nextInt(9000)) + "\nrate 1234\n" + "y".repeat(after);
      assertEquals(Optional.of("1234"), find("^rate", output));
    }
  }

  @Test
  void anOutputLargerThanAnyArrayIsRead() throws IOException {
    Path output = folder.resolve("output");
    try (RandomAccessFile file = new RandomAccessFile(output.toFile(), "rw")) {
      file.seek(3L << 30);
      file.writeBytes("\nrate 7\n");
    }
    assertEquals(Optional.of("7"), Objective.of("--maximize", "rate", true).find(output));
  }

  @Test
  void aBadPatternIsRefused() {
    assertTrue(
        assertThrows(BadInputException.class, () -> find("rate (ns", ""))
            .getMessage()
            .contains("Unclosed group"));
    assertTrue(
        assertThrows(BadInputException.class, () -> find("(.*a){20}b", "a".repeat(100)))
            .getMessage()
            .contains("takes too long"));
  }

  @ParameterizedTest
  @CsvSource({"90,90", "' 0.5S ',0.5", "20m,1200", "1 h 30 min,5400", "10:00,600", "1:30:05,5405"})
  void timesAreReadAsPeopleWriteThem(String text, double seconds) {
    assertEquals(seconds, Durations.parse("--budget", text));
  }

  @Test
  void anyOtherTimeIsRefusedOrPositive() {
    Random random = new Random(2);
    for (int i = 0; i < 5000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(7), 0, 11).forEach(at -> text.append("019.:hms -e".charAt(at)));
      try {
        double seconds = Durations.parse("--budget", text.toString());
        assertTrue(
            seconds > 0 && Double.isFinite(seconds) && text.indexOf("-") < 0, text::toString);
      } catch (BadInputException e) {
        assertTrue(e.getMessage().startsWith("--budget must be a time"));
      }
    }
  }
}
