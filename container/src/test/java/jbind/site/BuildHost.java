package jbind.site;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import jbind.cluster.Cluster;
import jbind.cluster.Result;

/** The machine that runs the tests, where the packages are built. */
final class BuildHost {
  /** From the checkout. It has the debs of release 1, and in {@code next/} those of release 2. */
  private static final String DEBS = "container/target/debs";

  private static boolean built;

  private BuildHost() {}

  /** Builds the debs once, and returns their directory as the clusters see it. */
  static synchronized String debs() {
    if (!built) {
      String make = Guide.commands("Build the packages");
      run(Cluster.CHECKOUT, "rm -rf %1$s; export PACKAGES=%1$s\n%2$s".formatted(DEBS, make)).ok();
      run(Cluster.CHECKOUT, "export PACKAGES=%s/next PACKAGE_RELEASE=2\n%s".formatted(DEBS, make))
          .ok();
      built = true;
    }
    return "/checkout/" + DEBS;
  }

  /** A command that copies the source alone, as a clone would have it, into a new directory. */
  static String copySource(String from, String to) {
    return "mkdir %2$s && tar -C %1$s -c --exclude={.git,target,./build} . | tar -C %2$s -x --no-same-owner\n"
        .formatted(Cluster.quote(from), to);
  }

  static Result run(Path directory, String script) {
    try {
      Path out = Files.createTempFile("jbind", ".out");
      Path err = Files.createTempFile("jbind", ".err");
      ProcessBuilder bash = new ProcessBuilder("bash", "-c", script).directory(directory.toFile());
      // Of the make that runs these tests.
      bash.environment().keySet().removeIf(name -> name.matches("MAKE.*|MFLAGS|PREFIX|DESTDIR"));
      Process process = bash.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        assertTrue(process.waitFor(10, TimeUnit.MINUTES), script);
        return new Result(
            script, process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroy();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
