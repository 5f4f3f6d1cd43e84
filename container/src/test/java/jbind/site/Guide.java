package jbind.site;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import jbind.testing.Shell;

/** The administrator's guide, as the source of the commands that tests run. */
final class Guide {
  private Guide() {}

  /** The shell blocks between this heading and the next, as a script that stops at a failure. */
  static String commands(String heading) {
    return "set -e\n" + blocks(heading, "sh");
  }

  static String blocks(String heading, String language) {
    String section = text().split("(?m)^#+ " + Pattern.quote(heading) + "$", 2)[1];
    String found =
        Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
            .matcher(section.split("(?m)^#+ ", 2)[0])
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    assertFalse(found.isEmpty(), "No " + language + " block under " + heading);
    return found;
  }

  private static String text() {
    try {
      return Files.readString(Shell.CHECKOUT.resolve("docs/admin.md"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
