package jbind.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import jbind.base.Limits;

/** Looks into scripts and plugins without running them. */
final class Contents {
  private Contents() {}

  /** One character for each byte. Empty unless it is a plain file of a sensible size. */
  static String of(Path file) throws IOException {
    return Files.isRegularFile(file) && Files.size(file) <= Limits.FILE_BYTES
        ? Files.readString(file, ISO_8859_1)
        : "";
  }

  /** Whether a line of shell or Lua that is no comment holds the text. */
  static boolean mentions(Path script, String text) throws IOException {
    Pattern comment = Pattern.compile("\\s*(#|--)");
    return of(script)
        .lines()
        .anyMatch(line -> line.contains(text) && !comment.matcher(line).lookingAt());
  }
}
