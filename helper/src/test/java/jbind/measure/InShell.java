package jbind.measure;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jbind.testing.Shell;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts against the staged installation, in a scratch directory. */
public abstract class InShell {
  protected static final Path CHECKOUT = Shell.CHECKOUT;
  protected static final Path RESOURCES =
      CHECKOUT.resolve("helper/src/test/resources/jbind/observe");

  @TempDir protected Path directory;

  /** Standard output and error of a script, which must succeed. Its background jobs are ended. */
  protected String sh(String script) {
    String prologue =
        """
        set -e
        exec 2>&1
        trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
        await() { until eval "$1"; do sleep 0.05; done; }
        """;
    return Shell.scratch(directory).run(prologue + script).text();
  }

  protected void script(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), "#!/bin/bash\n" + text + "\n");
    Files.setPosixFilePermissions(
        directory.resolve(name), PosixFilePermissions.fromString("rwx------"));
  }

  /** The manual's example that mentions {@code word}. */
  protected static String example(String word) throws IOException {
    Matcher blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(CHECKOUT.resolve("docs/observing.md")));
    return blocks
        .results()
        .map(block -> block.group(1))
        .filter(text -> text.contains(word))
        .findFirst()
        .orElseThrow();
  }

  /** One fact about each row of a folder's report. */
  String rows(String folder, Function<Row, Object> fact) throws IOException {
    return MeasurementFolder.read(directory.resolve(folder), false).rows().stream()
        .map(fact)
        .map(String::valueOf)
        .collect(Collectors.joining("; "));
  }

  protected static void assertHas(String pattern, String text) {
    assertTrue(
        Pattern.compile(pattern, Pattern.MULTILINE).matcher(text).find(),
        pattern + " in:\n" + text);
  }
}
