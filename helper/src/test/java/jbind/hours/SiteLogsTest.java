package jbind.hours;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import jbind.base.BadInputException;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteLogsTest {
  private static final String JOB = JobLines.job("user1", "n1", false);
  private static final String LEFT_OUT = "lines left out as damaged, false or too new: ";

  @TempDir Path folder;

  private static void assertRead(int jobs, SiteHours site, String... warnings) {
    assertEquals(List.of(warnings), site.warnings());
    assertEquals(jobs, site.total(Resource.CORE).jobs());
  }

  @Test
  void readsVersion1() throws IOException {
    SiteHours site = JobLines.read(JobLines.VERSION_1);
    assertRead(6, site);
    assertEquals(0.38 * 128 * 7800.5 / 3600, site.total(Resource.CORE).lostTo("files"), 1e-9);
    assertEquals(0.8 * 4 * 7800.5 / 3600, site.total(Resource.GPU).lost(), 1e-9);
    assertNull(site.total(Resource.CORE).lostTo("paging"));
  }

  @Test
  void takesOnlyItsOwnLinesFromSyslog() throws IOException {
    String log =
        ("Jan  1 12:00:00 n1 jbind-job[77]: " + JOB)
            + ("2027-01-01T12:00:00+00:00 n1 jbind-job: " + JOB)
            + ("Jan  1 12:00:01 n1 sshd[9]: Invalid user jbind-job[77]: " + JOB)
            + ("Jan  1 12:00:02 n1 kernel: " + "x".repeat(200_000) + "\n")
            + "Jan  1 12:00:03 n1 jbind-job[78]: {\"jbind_job\":2}\n";
    assertRead(
        2, JobLines.read(log), LEFT_OUT + "1; the first is standard input:5: its version is newer");
  }

  @Test
  void lineEndsMarksAndEmptyLinesMakeNoDifference() throws IOException {
    String windows = Character.toString(0xfeff) + JOB.replace("\n", "\r\n\r\n");
    Files.writeString(folder.resolve("a.jsonl"), windows.repeat(1000) + "\n \n" + JOB.strip());
    assertRead(1001, JobLines.read(folder));
  }

  @Test
  void countsLongLinesAndBadBytesInOneWarning() throws IOException {
    String latin = JobLines.job("usér", "n1", false);
    String padded = JOB.strip() + " ".repeat(BoundedLines.MOST_BYTES) + "x\n";
    assertRead(
        1,
        JobLines.read((latin + padded + JOB).getBytes(ISO_8859_1)),
        LEFT_OUT + "2; the first is standard input:1: it is not UTF-8");
  }

  @Test
  void readsGzipAndSurvivesWhatElseAFolderHolds() throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.jsonl.gz")))) {
      out.write(JOB.getBytes(UTF_8));
    }
    Files.writeString(folder.resolve("b.jsonl"), "not a job\n" + JOB);
    Files.writeString(folder.resolve("c.jsonl.gz"), "not gzip");
    Files.writeString(folder.resolve("notes.txt"), JOB);
    Shell.plain(folder).run("mkfifo pipe.jsonl && ln -s b.jsonl link.jsonl").ok();
    SiteHours site = JobLines.read(folder);
    assertEquals(2, site.total(Resource.CORE).jobs());
    assertTrue(site.warnings().get(0).startsWith(LEFT_OUT + "1;"));
    assertTrue(site.warnings().get(1).startsWith("files not read to their end: 3;"));
  }

  @Test
  void refusesAMissingPath() {
    assertThrows(BadInputException.class, () -> JobLines.read(folder.resolve("none")));
  }
}
