package jbind.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import jbind.base.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' Verbose : 2 , SMT:01,, '    | verbose:2,smt:1
          v                             | verbose:1
          gpu:0,nic                     | gpu:0,nic:1
          GPU:Off,nic:OFF               | gpu:0,nic:0
          gpu:by_rank,DRY_RUN,gpu-optim:0 | gpu:by-rank,gpu_optim:0,dry-run:1
          reserve: 1 / L3               | reserve:1/l3
          off,smt:2,on,smt:1            | on,smt:1
          """)
  void spellingsMeanTheSame(String typed, String clean) {
    assertEquals(clean, Options.parse(typed).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          verbsoe       | did you mean 'verbose[:0
          smt=2         | did you mean 'smt:N'
          verbose smt:1 | Separate items with commas
          smt           | smt:N must be a number
          smt:0         | from 1 to
          threads:99999999999999999999 | from 1 to 16384
          verbose:3     | cannot take '3'
          mem:fast      | write mem:local
          reserve:1     | write reserve:N/l3
          reserve:l3    | must be a number
          off:1         | cannot take '1'
          """)
  void mistakesAreNamed(String typed, String expected) {
    String message = assertThrows(BadInputException.class, () -> Options.parse(typed)).getMessage();
    assertTrue(message.contains(expected), message);
  }

  @Test
  void theStrongerSourceWinsItemByItem() {
    Options merged = Options.parse("on,smt:1").over(Options.parse("off,smt:2,nic"));
    assertEquals("on,smt:1,nic:1", merged.toString());
  }

  @Test
  void textPastTheLimitIsRefused() {
    assertThrows(BadInputException.class, () -> Options.parse("v,".repeat(2049)));
  }

  @Test
  void anyTextIsReadBackTheSameOrRefusedInOneLine() {
    List<String> pieces =
        List.of(
            "smt", "gpu", "reserve", "v", "mem", "off", "all", "bind", "l3", "1", "2", ":", ":",
            ",", ",", "/", " ", "\r\n", "\u001b", "=", "É");
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(7), 0, pieces.size())
          .forEach(piece -> text.append(pieces.get(piece)));
      try {
        String clean = Options.parse(text.toString()).toString();
        assertEquals(clean, Options.parse(clean).toString());
        read++;
      } catch (BadInputException e) {
        assertTrue(e.getMessage().chars().noneMatch(Character::isISOControl), e::getMessage);
      }
    }
    assertTrue(read > 1000);
  }
}
