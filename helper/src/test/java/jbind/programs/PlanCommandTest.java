package jbind.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.List;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
  @TempDir Path directory;

  @Test
  void jsonIsOneLineForEachRankCount() {
    List<String> lines =
        Shell.scratch(directory)
            .run("jbind plan --topology mi250x --ranks 8,3 -o reserve:1/l3 --format JSON")
            .quietLines();
    assertEquals(2, lines.size());
    JsonObject plan = JsonParser.parseString(lines.get(0)).getAsJsonObject();
    JsonObject first = plan.getAsJsonArray("ranks").get(0).getAsJsonObject();
    assertEquals(
        "4", first.remove("env").getAsJsonObject().get("ROCR_VISIBLE_DEVICES").getAsString());
    assertTrue(
        first
            .toString()
            .startsWith(
                "{\"rank\":0,\"cpus\":\"1-7\",\"threads\":7,\"gpus\":[4],\"nics\":[\"hsi2\"],\"mems\":\"0\""),
        first::toString);
    assertEquals("[]", plan.get("warnings").toString());
  }

  @Test
  void theTableShowsPartOfANode() {
    assertEquals(
        List.of(
            "2 ranks on 8 cores in 1 NUMA domain, with 2 GPUs: 4 cores each",
            "RANK  CPUS  THREADS  GPUS  NICS    MEMS",
            "0     0-3   4        2     mlx5_2  0",
            "1     4-7   4        3     mlx5_3  0"),
        Shell.scratch(directory)
            .run("jbind plan --topology h100 --ranks 2 --cpus 0-7 --gpus 2-3")
            .quietLines());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          jbind plan                                       | --ranks 8
          jbind plan --ranks 2,99999999999                 | from 1 to 16384
          jbind plan -n 2 -o vrebose                       | did you mean
          jbind plan -n 2 --topology h100 --cpus 0-300     | 0-223
          jbind plan -n 2 --topology h100 --gpus 8         | 0,1,2,3,4,5,6,7
          jbind plan -n 2 --topology $'no\\nsuch.xml'      | does not exist
          echo '<html/>' >a.xml; JBIND_TOPOFILE=a.xml jbind plan -n 1 | JBIND_TOPOFILE
          mkfifo pipe; JBIND_TOPOFILE=pipe jbind plan -n 1 | not a regular file
          jbind pln                                        | pln
          """)
  void badInputGetsOneLine(String script, String cause) {
    Shell.scratch(directory).run(script).assertRefused(cause);
  }

  @Test
  void theUsersJavaSettingsAndLocaleDoNotMatter() {
    String script =
        """
        lstopo-no-graphics -i 'numa:1 core:2 pu:1' $'n\\xc5\\x93ud.xml'
        JAVA_TOOL_OPTIONS=-Xbad _JAVA_OPTIONS=-Xbad JDK_JAVA_OPTIONS=-Xbad JAVA_HOME=/none CLASSPATH=/none \\
            LC_ALL=C jbind plan -n 2 --topology n*ud.xml
        """;
    assertEquals(4, Shell.scratch(directory).run(script).quietLines().size());
  }
}
