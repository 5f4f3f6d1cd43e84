package jbind.options;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.topology.Attachment;
import jbind.topology.Nic;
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
          NIC:Own, Nics: ibP1s0 / mlx5_* | nic:own,nics:ibP1s0/mlx5_*
          Order : GPU, EQUAL, Spare: 1  | order:gpu,equal:1,spare:1
          equal:off,cores: 4 / 01       | equal:0,cores:4/1
          CPUS: 8 + 0-2 + 3 / 4 - 7     | cpus:0-3+8/4-7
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
          order:l3      | write order:cpu
          cores:4/0     | from 1 to
          cores:4,1     | a comma ends the option cores
          cpus:2,0      | + within one
          cpus:0-3,8/4  | + within one
          cpus:1-8:9-16 | put / between ranks
          cpus:0//1     | gives rank 1 no CPU
          cpus:3-0      | backward range
          nics:         | write names or globs
          nics:mlx5_[0  | write names or globs
          nics:mlx5_0:1 | write names or globs
          equal,cores:2 | only one of
          cpus:0,cores:1 | only one of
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
  void aStrongerMapReplacesAWeakerOne() {
    Options site = Options.parse("equal,smt:1,spare:1");
    assertEquals("smt:1,cores:2,spare:1", Options.parse("cores:2").over(site).toString());
    assertEquals("cpus:0-1,spare:1", Options.parse("cpus:0-1").over(site).toString());
  }

  private static List<String> matching(String patterns, String... names) {
    Attachment nowhere = new Attachment(IdSet.EMPTY, "", "");
    List<Nic> nics =
        Stream.of(names).map(name -> new Nic(name, Nic.Fabric.VERBS, name, 1, nowhere)).toList();
    return NicNames.parse(patterns).matching(nics).stream().map(Nic::name).toList();
  }

  @Test
  void caseMattersInANicsNameOnlyWhereItTellsTwoApart() {
    assertEquals(List.of("ibP1s0"), matching("ibP1*", "ibP1s0", "ibp1s0"));
    assertEquals(List.of("ibP1s0"), matching("IBP1S0", "ibP1s0", "ibp2s0"));
  }

  @Test
  void globsMatchAsTheLibrarysDo() {
    List<String> pieces = List.of("a", "1", "_", "*", "?", "[a1]", "[0-5]", "[!a]");
    Random random = new Random(2);
    for (int i = 0; i < 1000; i++) {
      String glob =
          random.ints(1 + random.nextInt(4), 0, 8).mapToObj(pieces::get).collect(joining());
      String name =
          random.ints(1 + random.nextInt(4), 0, 3).mapToObj(pieces::get).collect(joining());
      assertEquals(
          FileSystems.getDefault().getPathMatcher("glob:" + glob).matches(Path.of(name)),
          !matching(glob, name).isEmpty(),
          glob + " " + name);
    }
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
            ",", ",", "/", " ", "\r\n", "\u001b", "=", "É", "cpus:", "cores:", "Nics:", "order:",
            "equal", "spare:", "+", "-", "*", "[", "]");
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 40_000; i++) {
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
