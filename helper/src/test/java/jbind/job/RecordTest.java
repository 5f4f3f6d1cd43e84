package jbind.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jbind.base.BadInputException;
import jbind.render.JobJson;
import jbind.render.JobLines;
import jbind.render.JobPage;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The records of version 1 are of three jobs on Slurm 22.05. Later releases must read them. */
class RecordTest {
  private static final Path VERSION_1 =
      Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/job/record-1");

  private static final Pattern VALUE =
      Pattern.compile("(?<=\":)(\"[^\"]*\"|[-\\w.]+|\\[[^\\]\\[]*\\])");

  @TempDir Path folder;

  private static List<String> lines() throws IOException {
    return Files.readAllLines(VERSION_1.resolve("2.2.0.test.jsonl")).stream()
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private Shell withRecords() {
    Shell shell = Shell.scratch(folder).with("TZ", "UTC");
    shell.run("mkdir state && cp -r " + Shell.quote(VERSION_1) + " state/jbind").ok();
    return shell;
  }

  private RecordFolder records() {
    return RecordFolder.of(Map.of("XDG_STATE_HOME", folder.toString()));
  }

  @Test
  void version1GivesWhatTheManualShows() throws IOException {
    assertEquals(2, withRecords().checkExamples("jobs.md", ""));
  }

  @Test
  void version1OpensWhole() {
    String json = withRecords().run("jbind report 2 --format json").ok().text();
    for (String part :
        List.of(
            "\"command\":\"python3 app.py\"",
            "\"cpu_seconds\":16.193",
            "\"next_request\":\"--mem=900M\"",
            "{\"rank\":1,\"host\":\"n1\",\"cpus\":\"1\",\"gpus\":\"\"}")) {
      assertTrue(json.contains(part), part + " in " + json);
    }
  }

  /** Job 3 was told to end after 85 s. */
  @ParameterizedTest
  @CsvSource({"0, cancelled", "1798845118, cancelled", "1798845083, time-limit"})
  void aSlowPrologCountsTowardsTheTimeLimit(long started, String ending) throws IOException {
    String record =
        Files.readString(VERSION_1.resolve("3.3.0.test.jsonl"))
            .replace(
                "\"started\":0,\"limit_seconds\":60",
                "\"started\":" + started + ",\"limit_seconds\":120");
    List<Entry> entries = record.lines().map(Entry::parse).flatMap(Optional::stream).toList();
    assertEquals(ending, new JobRun(entries, false, 2e9, job -> Optional.empty()).ending.word());
  }

  @Test
  void aFolderWithAJobsNameWinsAndAnUnknownJobIsRefused() {
    Shell shell = withRecords();
    shell.run("mkdir 2; jbind report 2").assertRefused("jbind measure");
    shell.run("jbind report 77").assertRefused("nor a profiled job");
  }

  @Test
  void aRecordThatHangsCostsALaunchOnlyItsRecord() {
    Result job =
        Shell.scratch(folder)
            .run(
                """
                mkdir -p state/jbind; export SLURM_JOB_ID=5
                run() { jbind run -n 1 -o profile -- sh -c 'exit 3'; echo $?; }
                run; ls state/jbind; rm state/jbind/*; mkfifo state/jbind/5.5.0.slurm.jsonl; run""");
    assertEquals(List.of("3", "5.5.0.slurm.jsonl", "3"), job.lines());
    assertEquals(2, job.stderr().lines().filter(line -> line.contains("useful work")).count());
  }

  @Test
  void aLaterVersionIsRefusedByName() throws IOException {
    String later = lines().get(0).replace("\"jbind_record\":1", "\"jbind_record\":2");
    assertTrue(
        assertThrows(BadInputException.class, () -> Entry.parse(later))
            .getMessage()
            .contains("newer jbind"));
  }

  @Test
  void aDamagedLineIsLeftOutOrShownAndItsTextStaysText() throws IOException {
    List<String> odd =
        List.of(
            "null", "-1", "0", "1e308", "2147483647", "\"\"", "[]", "[null]", "{}", "\"<x y>\"");
    Random random = new Random(24);
    int shown = 0;
    for (int round = 0; round < 3000; round++) {
      List<String> lines = new ArrayList<>(lines());
      int which = random.nextInt(lines.size());
      String line = lines.get(which);
      List<MatchResult> values = VALUE.matcher(line).results().skip(1).toList();
      MatchResult value = values.get(random.nextInt(values.size()));
      lines.set(
          which,
          line.substring(0, value.start())
              + odd.get(random.nextInt(odd.size()))
              + (round % 50 == 0 ? "" : line.substring(value.end())));
      List<Entry> entries = lines.stream().map(Entry::parse).flatMap(Optional::stream).toList();
      try {
        JobReport report = JobReport.of(new JobRun(entries, false, 2e9, job -> Optional.empty()));
        StringWriter page = new StringWriter();
        JobPage.print(List.of(), List.of(report), new PrintWriter(page));
        assertFalse(page.toString().contains("<x y>"));
        assertTrue(JobLines.table(report).startsWith("job "));
        assertTrue(JobJson.text(JobJson.of(report, true)).startsWith("{\"job\":"));
      } catch (RuntimeException e) {
        throw new AssertionError(lines.get(which), e);
      }
      shown += entries.size() - 1;
    }
    assertTrue(shown > 1000 && shown < 2500, "both lines were taken " + shown + " times");
  }

  @Test
  void theOldestRecordsGoWhenThereAreTooMany() throws IOException {
    Path place = Files.createDirectory(folder.resolve("jbind"));
    for (int i = 0; i < RecordFolder.MOST_FILES; i++) {
      Path old = Files.createFile(place.resolve(i + ".0.0.old.jsonl"));
      Files.setLastModifiedTime(old, FileTime.fromMillis(1000L * i));
    }
    records().add(Entry.parse(lines().get(0)).orElseThrow().job(), lines().get(0));
    List<String> names = records().newestFirst();
    assertEquals(900, names.size());
    assertEquals(List.of("2.2.0.test", "101.0.0.old"), List.of(names.get(0), names.get(899)));
  }

  @Test
  void stepsStopBeforeTheRecordIsFull() throws IOException {
    String line = lines().get(0);
    JobFacts job = Entry.parse(line).orElseThrow().job();
    int steps = 0;
    for (; records().roomForStep(job) != RecordFolder.Room.NONE; steps++) {
      records().add(job, line);
    }
    assertEquals(steps, records().read(job.fileName()).size());
    assertTrue(
        Files.size(folder.resolve("jbind/2.2.0.test.jsonl")) < RecordFolder.MOST_BYTES * 7 / 8);
  }
}
