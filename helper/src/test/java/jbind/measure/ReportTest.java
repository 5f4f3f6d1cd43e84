package jbind.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.cli.Jbind;
import jbind.measure.Quantity.Merge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        launch         rank  host  cpus  status      task-clock [msec]  cycles   page-faults  CPUs utilized
        slurm-12.0     0     n1    0-3   ok          100.5              missing  0            0.632
        slurm-12.0     1     n1    4-7   ok          301.5              missing  40           0.632
        slurm-12.0     2     n2    0-3   signal 9    missing            missing  missing      missing
        slurm-12.0     3     n2    4-7   unfinished  missing            missing  missing      missing
        slurm-12.0     4                 no data     missing            missing  missing      missing
        total                                        402                missing  40           1.264
        imbalance                                    1.5                -        2            1
        ranks missing                                3                  5        3            3\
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
  void aMetricOfUncountedEventsIsMissingInTheFirstFormatToo() throws Exception {
    sh(
        "cp -r '"
            + RESOURCES
            + "/format-1/likwid' out; echo 'Bogus [MFLOP/s],0,0,,,' >>out/flux-f2b.0/counts.csv");
    assertEquals("null", event(json(directory.resolve("out")), "solve/Bogus [MFLOP/s]", "mean"));
  }

  @Test
  void eachSocketCountsOnceAndAnAbsentMemoryChannelLosesNoMetric() throws Exception {
    JsonObject report = json(RESOURCES.resolve("format-2/likwid"));
    assertEquals("140", event(report, "CAS_COUNT_RD:MBOX0C0", "total"));
    assertEquals("8960", event(report, "Volume [Bytes]", "total"));
    assertEquals("0.75", event(report, "DP [MFLOP/s]", "total"));
    assertEquals("null", event(report, "Lost [MFLOP/s]", "mean"));
    sh("cp -r '" + RESOURCES + "/format-2/likwid' out; echo 'exit 1' >out/slurm-7.0.2/status");
    assertEquals("null", event(json(directory.resolve("out")), "CAS_COUNT_RD:MBOX0C0", "total"));
  }

  @Test
  void anEventThatPerfCountedForPartOfTheTimeIsNamed() throws Exception {
    String table =
        sh(
            "cp -r '"
                + PERF
                + "' out; sed -i '/faults/s/100.00/37,50/' out/*.1/counts.csv; jbind report out");
    assertHas("^time counted +- +- +37% +-$", table);
    assertHas("warning: perf counted page-faults for as little as 37% of the time", table);
    assertEquals("0.375", event(json(directory.resolve("out")), "page-faults", "counted"));
  }

  @Test
  void aProfileShowsInEveryFormatAndTextStaysText() throws Exception {
    Path folder = RESOURCES.resolve("format-2/profile");
    assertEquals(
        "{'load_balance':0.625,'communication':0.8,'parallel':0.5,'load_balance_within_nodes':0.875,'load_balance_between_nodes':0.7143}",
        json(folder).get("efficiency").toString().replace('"', '\''));
    sh("cp -r '" + folder + "' out; sed -i 's/n2/<b>/' out/*/*.json");
    assertHas(
        "(?s)^slurm-9.0 +1 +n1 +4-7 +ok +11 +6 +4 .*load balance 63% ", sh("jbind report out"));
    assertHas("^slurm-9.0,efficiency,,,,,,parallel,,0.5$", sh("jbind report out --format csv"));
    String page = sh("jbind report out --format html");
    assertHas("(?s)<td>&lt;b&gt;</td>.*Cores 4-7 of 8.*class=useful style=\"width:9.99%\"", page);
    assertFalse(page.matches("(?s).*(<script|src=|href=|url\\().*"), page);
  }

  @Test
  void savedSamplesGiveCausesABarAndATimelineAndTextStaysText() throws Exception {
    sh(
        "cp -r '"
            + RESOURCES.resolve("samples-1")
            + "' out; sed -i -E 's/\"(host|node)\":\"/&<b>/' out/*/*.json*");
    assertHas("^  \\d+% files: rank 0 on <b>", sh("jbind report out"));
    String page = sh("jbind report out --format html");
    assertHas(
        "(?s)class=account.*class=files .*rank 0 on &lt;b&gt;.*class=timeline.*<path class=files.*<title>rank 1 on &lt;b&gt;",
        page);
    assertFalse(page.matches("(?s).*(<script|src=|href=|url\\(|on <b>).*"), page);
  }

  @Test
  void valuesComeBackFromTheTemporaryFile() throws Exception {
    ValueStore store = new ValueStore();
    List<Map<Quantity, Double>> kept = new ArrayList<>();
    List<Quantity> quantities =
        IntStream.range(0, 999).mapToObj(i -> new Quantity("", "e" + i, "", Merge.SUM)).toList();
    for (int row = 0; row < 1200; row++) {
      Map<Quantity, Double> values = new LinkedHashMap<>();
      for (Quantity quantity : quantities) {
        values.put(quantity, 1000.0 * row + values.size());
      }
      kept.add(store.keep(values));
    }
    for (int row = 0; row < kept.size(); row++) {
      assertEquals(1000.0 * row, kept.get(row).get(quantities.get(0)));
      assertEquals(1000.0 * row + 998, kept.get(row).get(quantities.get(998)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1.E-06*(PMC0+PMC1:EDGEDETECT)/time, 2e-6",
    "8-2-1+8/2/2*3, 11",
    "-(1+PMC0), -3",
    "1/0, NaN",
    "MAX(1), NaN",
    "(1, NaN",
    "1+, NaN"
  })
  void formulasAreArithmetic(String formula, double value) {
    assertEquals(value, new Formula(formula).evaluate(name -> 2), 1e-12);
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
    sh("cp -r '" + PERF + "' out; sed -i 's/:1,/:3,/' out/*.0/rank.json");
    assertHas(
        "needs a newer jbind",
        assertThrows(BadInputException.class, () -> rows("out", Row::status)).getMessage());
  }

  @Test
  void oneDamagedFileNeverLosesTheOtherRanks() throws Exception {
    sh("cp -r '" + RESOURCES + "'/format-*/*/* .");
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
