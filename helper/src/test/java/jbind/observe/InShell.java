package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts against the staged installation, in a scratch directory. */
abstract class InShell {
  static final Path CHECKOUT = Path.of(System.getProperty("jbind.checkout")).normalize();
  static final Path RESOURCES = CHECKOUT.resolve("helper/src/test/resources/jbind/observe");

  @TempDir Path directory;

  /** Standard output and error of a script, which must succeed. Its background jobs are ended. */
  String sh(String script) throws IOException, InterruptedException {
    Path output = Files.createTempFile(directory, "output", "");
    String prologue =
        """
        trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
        await() { until eval "$1"; do sleep 0.05; done; }
        """;
    ProcessBuilder shell = new ProcessBuilder("timeout", "120", "bash", "-ec", prologue + script);
    shell.environment().keySet().removeIf(name -> name.matches("(SLURM|FLUX|JBIND|OMP|LIKWID).*"));
    shell
        .environment()
        .put("PATH", directory + ":" + CHECKOUT + "/build/bin:" + System.getenv("PATH"));
    Process process =
        shell
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    int status = process.waitFor();
    assertEquals(0, status, script + "\n" + Files.readString(output));
    return Files.readString(output).strip();
  }

  void script(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), "#!/bin/bash\n" + text + "\n");
    Files.setPosixFilePermissions(
        directory.resolve(name), PosixFilePermissions.fromString("rwx------"));
  }

  /** The manual's example that mentions {@code word}. */
  static String example(String word) throws IOException {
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

  static void assertHas(String pattern, String text) {
    assertTrue(
        Pattern.compile(pattern, Pattern.MULTILINE).matcher(text).find(),
        pattern + " in:\n" + text);
  }
}
