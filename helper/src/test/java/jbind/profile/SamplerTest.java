package jbind.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jbind.measure.InShell;
import jbind.samples.Column;
import jbind.samples.NodeSamples;
import jbind.samples.Series;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the sampler counts of real processes. Nothing here depends on how fast they run. */
@Tag("slow")
class SamplerTest extends InShell {
  /** Waits until the collector has saved twice more, so that it has sampled the present state. */
  private static final String SAMPLED =
      """
      for round in 1 2 3; do before=$(cat out/*/node.jsonl 2>&1)
          while [[ $(cat out/*/node.jsonl 2>&1) == "$before" ]]; do sleep 0.1; done; done""";

  private NodeSamples node() throws IOException {
    try (Stream<Path> files = Files.walk(directory.resolve("out"))) {
      List<Path> nodes = files.filter(file -> file.endsWith("node.jsonl")).toList();
      assertEquals(1, nodes.size());
      return NodeSamples.read(Files.readString(nodes.get(0))).node();
    }
  }

  @Test
  void pagesThatProcessesShareCountOnce() throws IOException {
    script("sampled", SAMPLED);
    script(
        "app",
        """
        exec python3 -c "import os
        shared = b'x' * (60 << 20)
        is_child = os.fork() == 0
        own = b'y' * (30 << 20)
        os.system('./sampled')
        is_child or os.wait()\"""");
    sh("jbind measure --tool profile --output out -- ./app");
    long mib = node().memoryBytes() >> 20;
    assertTrue(mib >= 120 && mib < 160, mib + " MiB");
  }

  @Test
  void processesThatComeAndGoBetweenSamplesAreCounted() throws IOException {
    script("app", "for i in {1..100}; do head -c 100000 /dev/zero >file; done\n" + SAMPLED);
    sh("jbind measure --tool profile --output out -- ./app");
    Series series = node().ranks().get(0).series();
    assertEquals(1e7, series.total(Column.WRITTEN_BYTES), 1e6);
  }

  @Test
  void measuredRanksShareOneCollectorAndGetTheSummaryOfTheOption() throws IOException {
    script("app", "touch $JBIND_RANK; until [[ -e 0 && -e 1 ]]; do sleep 0.05; done; sleep 3");
    String report =
        sh(
            """
            JBIND_PROFILE_SUMMARY=s.json jbind run -n 2 -o profile -- jbind measure --tool profile --output out -- ./app 2>log
            jbind report out --format json""");
    assertEquals(2, node().ranks().size());
    JsonObject measured =
        JsonParser.parseString(report)
            .getAsJsonObject()
            .getAsJsonObject("profiles")
            .asMap()
            .values()
            .iterator()
            .next()
            .getAsJsonObject();
    JsonObject option =
        JsonParser.parseString(Files.readString(directory.resolve("s.json"))).getAsJsonObject();
    assertEquals(option.keySet(), measured.keySet());
    for (JsonObject summary : List.of(option, measured)) {
      assertEquals(
          "idle",
          summary.getAsJsonArray("causes").get(0).getAsJsonObject().get("name").getAsString());
    }
  }

  @Test
  void watchShowsTheCausesWhileTheJobRuns() {
    assertHas(
        "(?s)% idle: the program slept.*\"accounts\":\\{\"run-[^\"]*\":\\{.*\"causes\":\\[\\{\"name\":\"idle\"",
        sh(
            """
            SLURM_JOB_ID=j$$ jbind run -n 1 -o profile sleep 100 2>log &
            await 'jbind watch --once --job j$$ | grep idle:'
            jbind watch --once --job j$$ --format json"""));
  }

  @Test
  void theCommandGetsNoVariableThatIsMeantForTheCollector() {
    assertEquals("none", sh("jbind run -n 1 -o profile printenv JBIND_HELD 2>log || echo none"));
  }
}
