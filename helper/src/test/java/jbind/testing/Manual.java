package jbind.testing;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The manual, as the source of the commands and files that tests use. */
public final class Manual {
  private Manual() {}

  /** The blocks of one language between this heading and the next. */
  public static String blocks(String page, String heading, String language) {
    String section = text(page).split("(?m)^#+ " + Pattern.quote(heading) + "$", 2)[1];
    String found =
        Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
            .matcher(section.split("(?m)^#+ ", 2)[0])
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    assertFalse(found.isEmpty(), "No " + language + " block under " + heading);
    return found;
  }

  private static String text(String page) {
    try {
      return Files.readString(Shell.CHECKOUT.resolve("docs").resolve(page));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
