package jbind.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import jbind.base.BadInputException;
import jbind.config.SiteConfig;
import jbind.job.JobFacts;
import jbind.os.Ownership;
import jbind.site.SiteDefaults;

/** Sends a job's line where the site wants it, as the user. A failure is not the job's concern. */
final class SiteLine {
  private SiteLine() {}

  /** It spares most launches the reading of YAML. */
  static boolean mayBeWanted() {
    try {
      return Files.size(SiteConfig.PATH) > 0
          && new String(Files.readAllBytes(SiteConfig.PATH), UTF_8)
              .replace("\0", "")
              .toLowerCase(Locale.ROOT)
              .contains("summaries");
    } catch (IOException e) {
      return false;
    }
  }

  static void send(String user, String line) {
    try {
      String place = SiteDefaults.summaries(SiteConfig.load(SiteConfig.PATH));
      if (place.equals("syslog")) {
        toSyslog(line);
      } else if (!place.isEmpty()) {
        toFolder(Path.of(place), user, line);
      }
    } catch (IOException | BadInputException | InterruptedException e) {
      // jbind doctor names a mistake in the configuration.
    }
  }

  private static void toSyslog(String line) throws IOException, InterruptedException {
    Process logger =
        new ProcessBuilder(
                "/usr/bin/logger", "--tag=jbind-job", "--priority=user.info", "--size=8000")
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    try (OutputStream input = logger.getOutputStream()) {
      input.write((line + "\n").getBytes(UTF_8));
    }
    logger.waitFor();
  }

  /** One node writes each file, so that no lock is needed. Others can make files there too. */
  private static void toFolder(Path folder, String user, String line) throws IOException {
    String host = Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
    Path file =
        folder.resolve(
            JobFacts.plain(user)
                + "."
                + JobFacts.plain(host)
                + "."
                + LocalDate.now(ZoneOffset.UTC)
                + ".jsonl");
    if (Files.exists(file, NOFOLLOW_LINKS) && Ownership.of(file).uid() != Ownership.self()) {
      return;
    }
    try (SeekableByteChannel out =
        Files.newByteChannel(
            file,
            Set.of(CREATE, APPEND, NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      // The folder's group reads the lines, whatever the user's umask is.
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
      out.write(ByteBuffer.wrap((line + "\n").getBytes(UTF_8)));
    }
  }
}
