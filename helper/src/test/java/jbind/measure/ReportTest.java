package jbind.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.cli.Jbind;
import org.junit.jupiter.api.Test;

class ReportTest extends InShell {
  private static final Path PERF = RESOURCES.resolve("format-1/perf");

  private static JsonObject json(Path folder, String... more) {
    List<String> words = new ArrayList<>(List.of("report", folder.toString(), "--format=JSON"));
    words.addAll(List.of(more));
    PrintStream stdout = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      assertEquals(0, Jbind.execute(words.toArray(String[]::new)));
    } finally {
      System.setOut(stdout);
    }
    return JsonParser.parseString(printed.toString(UTF_8)).getAsJsonObject();
  }

  private static String event(JsonObject report, String key, String figure) {
    return report.getAsJsonObject("events").getAsJsonObject(key).get(figure).toString();
  }

  @Test
  void whatWasNotMeasuredIsMissingAndAZeroIsZero() throws Exception {
    assertEquals(
        """
        launch         rank  host  cpus  status      task-clock [msec]  cycles   page-faults
        slurm-12.0     0     n1    0-3   ok          100.5              missing  0
        slurm-12.0     1     n1    4-7   ok          301.5              missing  40
        slurm-12.0     2     n2    0-3   signal 9    missing            missing  missing
        slurm-12.0     3     n2    4-7   unfinished  missing            missing  missing
        slurm-12.0     4                 no data     missing            missing  missing
        total                                        402                missing  40
        imbalance                                    1.5                -        2
        ranks missing                                3                  5        3\
        """,
        sh("jbind report '" + PERF + "'"));
    assertEquals("null", event(json(PERF), "cycles", "total"));
    assertEquals("410", event(json(PERF, "--include-failed"), "task-clock", "total"));
  }

  @Test
  void likwidsValuesMergeByTheirKind() {
    JsonObject report = json(RESOURCES.resolve("format-1/likwid"));
    assertEquals("600", event(report, "solve/INSTR_RETIRED_ANY:FIXC0", "total"));
    assertEquals("3", event(report, "solve/Runtime (RDTSC) [s]", "total"));
    assertEquals("2", event(report, "solve/CPI", "total"));
    assertEquals("null", event(report, "solve/BOGUS:PMC0", "total"));
    assertEquals("null", event(report, "solve/CAS_COUNT_RD:MBOX0C0", "total"));
    assertEquals("70", event(report, "solve/CAS_COUNT_RD:MBOX0C0", "max"));
    assertEquals("1", event(report, "solve/INSTR_RETIRED_ANY:FIXC0", "missing"));
  }

  @Test
  void csvKeepsTextAsText() throws Exception {
    String csv =
        sh(
            "cp -r '"
                + PERF
                + "' out; sed -i 's/page-faults/=a,\"b/' out/*/counts.csv; jbind report out --format csv");
    assertHas("^slurm-12.0,1,,n1,4-7,ok,,\"'=a,\"\"b\",,40$", csv);
    assertHas("^slurm-12.0,1,,n1,4-7,ok,,cycles,,$", csv);
  }

  @Test
  void anEmptyFolderAndANewerFormatAreRefused() throws Exception {
    assertHas(
        "no readable measurement",
        assertThrows(BadInputException.class, () -> rows("", Row::status)).getMessage());
    sh("cp -r '" + PERF + "' out; sed -i 's/:1,/:2,/' out/*.0/rank.json");
    assertHas(
        "needs a newer jbind",
        assertThrows(BadInputException.class, () -> rows("out", Row::status)).getMessage());
  }

  @Test
  void oneDamagedFileNeverLosesTheOtherRanks() throws Exception {
    sh("cp -r '" + RESOURCES + "'/format-1/*/* .");
    List<Path> files;
    try (Stream<Path> all = Files.walk(directory)) {
      files =
          all.filter(Files::isRegularFile)
              .filter(
                  file ->
                      !file.getParent().endsWith("slurm-12.0.1")
                          && !file.getParent().equals(directory))
              .sorted()
              .toList();
    }
    Random random = new Random(5);
    for (int round = 0; round < 500; round++) {
      Path file = files.get(random.nextInt(files.size()));
      byte[] whole = Files.readAllBytes(file);
      byte[] damaged =
          Arrays.copyOf(
              whole, random.nextBoolean() ? whole.length : 1 + random.nextInt(whole.length));
      damaged[random.nextInt(damaged.length)] = (byte) "\0\n,;:-e \"x".charAt(random.nextInt(10));
      Files.write(file, damaged);
      assertHas("=301.5", rows("", Row::values));
      Files.write(file, whole);
    }
  }
}
