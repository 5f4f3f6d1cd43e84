package jbind.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.launcher.flux.UsersAffinity;
import jbind.options.Options;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading {@code -o jbind} and {@code -o gpu-affinity}. */
class ShellOptionTest {
  private static String read(String given) {
    return Options.parse(ShellOption.text(given)).toString();
  }

  private static String gpus(String option, int tasks) {
    return new UsersAffinity("", option).gpusOfTasks(IdSet.of(2, 3, 5, 6), tasks).toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1                                   | on
          false                               | off
          verbose:2,smt:1                     | verbose:2,smt:1
          {"verbose":2,"smt":1}               | verbose:2,smt:1
          {"OFF":1}                           | off
          {"help":true}                       | help
          {"dry-run":1,"reserve":"1/l3"}      | reserve:1/l3,dry-run:1
          {"gpu":false}                       | gpu:0
          """)
  void readsEachForm(String given, String expected) {
    assertEquals(expected, read(given));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "{\"off\":0}", "{\"smt\":[1]}", "{\"gpu\":{\"all\":1}}", "null"})
  void refusesTheRest(String given) {
    assertThrows(BadInputException.class, () -> read(given));
  }

  @Test
  void followsFluxsDistributionOfGpus() {
    assertEquals("[2-3,5-6]", gpus("off", 2));
    assertEquals("[2-3, 5-6]", gpus("per-task", 2));
    assertEquals("[2, 3, 5]", gpus("per-task", 3));
    assertEquals("[, , , , ]", gpus("per-task", 5));
    assertEquals("[5-6, 2-3, 5-6]", gpus("map:5,6;;0xc", 3));
    assertEquals("[2-3,5-6]", gpus("map:0xzz", 2));
  }

  @Test
  void noTextIsMoreThanBadInput() {
    List<String> pieces =
        List.of("{", "}", "\"", ":", ",", ";", "[", "0x", "1", "-", "off", "smt", "\\", " ", "é");
    Random random = new Random(4);
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(8), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      int sets = new UsersAffinity("", "map:" + text).gpusOfTasks(IdSet.of(0), 3).size();
      assertTrue(sets == 1 || sets == 3, text::toString);
      try {
        String options = read("{" + text);
        assertEquals(options, read(options));
      } catch (BadInputException e) {
        assertEquals(1, e.getMessage().lines().count(), text::toString);
      }
    }
  }
}
