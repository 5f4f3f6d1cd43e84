package jbind;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import jbind.base.Text;
import jbind.profile.JobProfile;
import jbind.profile.RankTimes;
import jbind.profile.Tally;
import jbind.render.ProfileFormats;

/** Prints a job's summary. Its last rank starts this, with a line of input for each rank. */
public final class SummaryMain {
  private SummaryMain() {}

  public static void main(String[] args) {
    Tally tally = new Tally();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(line -> RankTimes.read(line).ifPresent(tally::add));
    if (tally.isEmpty()) {
      return;
    }
    JobProfile profile = tally.profile();
    System.err.print("jbind: " + String.join("\njbind:   ", ProfileFormats.lines(profile)) + "\n");
    String file = System.getenv("JBIND_PROFILE_SUMMARY");
    try {
      if (file != null) {
        replace(Path.of(file), ProfileFormats.json(profile) + "\n");
      }
    } catch (IOException e) {
      System.err.println(Text.oneLine("jbind: warning: cannot write " + file + " (" + e + ")"));
    }
  }

  /** A reader finds the old file or the new one. A device or pipe must stay what it is. */
  private static void replace(Path file, String text) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a plain file");
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path draft = Files.createTempFile(target.getParent(), ".jbind", ".json");
    try {
      Files.move(Files.writeString(draft, text), target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
