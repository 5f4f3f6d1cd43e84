package jbind.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jbind.linux.IdSet;

/**
 * Runs bash in a scratch directory, with the staged programs on PATH, a plan cache of its own and
 * none of the caller's variables.
 */
public record Shell(Path directory) {
  public static final Path CHECKOUT = Path.of(System.getProperty("jbind.checkout")).normalize();

  /** A command that prints the CPUs that the kernel lets it use. */
  public static final String MASK = "sed -n 's/^Cpus_allowed_list:\\t//p' /proc/self/status";

  public record Result(int status, String out, String err) {
    /** The lines of a script that succeeded and complained of nothing. */
    public List<String> lines() {
      assertEquals(0, status, err);
      assertEquals("", err);
      return out.lines().toList();
    }

    public void assertRefused(String cause) {
      assertEquals(2, status, err);
      assertEquals("", out);
      assertEquals(1, err.lines().count(), err);
      assertTrue(err.startsWith("jbind: ") && err.contains(cause), err);
    }
  }

  public Result run(String script) {
    try {
      Path out = Files.createTempFile(directory, "out", "");
      Path err = Files.createTempFile(directory, "err", "");
      ProcessBuilder bash = new ProcessBuilder("bash", "-c", script).directory(directory.toFile());
      Map<String, String> variables = bash.environment();
      variables.clear();
      variables.put("PATH", CHECKOUT.resolve("build/bin") + ":" + System.getenv("PATH"));
      variables.put("JBIND_CACHE_DIR", directory.toString());
      variables.put("CUDA_VISIBLE_DEVICES", "");
      Process process = bash.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      assertTrue(ended, script);
      return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }

  /** Two of this machine's CPUs, on different cores. */
  public IdSet twoCores() {
    List<String> firsts =
        run("jbind run -n 2 -o smt:1,verbose:0 -- printenv JBIND_CPUS").out().lines().toList();
    IdSet cpus = IdSet.of(firsts.stream().map(list -> IdSet.parse("", list).get(0)).toList());
    assumeTrue(cpus.size() == 2, "needs a machine with two cores");
    return cpus;
  }
}
