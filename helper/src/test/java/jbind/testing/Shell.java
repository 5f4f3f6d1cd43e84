package jbind.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs bash on the machine of the tests. The end-to-end tests share this package. */
public record Shell(Path directory, Map<String, String> variables) {
  public static final Path CHECKOUT = Path.of(System.getProperty("jbind.checkout")).normalize();
  public static final Path BUILD = CHECKOUT.resolve("build");

  /** A command that prints the CPUs that the kernel lets it use. */
  public static final String MASK = "sed -n 's/^Cpus_allowed_list:\\t//p' /proc/self/status";

  /**
   * The tests may themselves run under make, in a job, or for a user with settings of their own.
   */
  private static final String UNWANTED =
      "(JBIND|OMP|SLURM|FLUX|LIKWID|PMI|OMPI|MPI|PALS|LOCAL_|CUDA|ROCR|HIP_|ZE_|MAKE|MFLAGS).*|PREFIX|DESTDIR";

  private static final int DEADLINE_MINUTES = 10;

  /** Kept for all tests, because finding them starts Java. */
  private static volatile List<Integer> firstCpusOfCores;

  /** A shell that adds nothing to the caller's variables. */
  public static Shell plain(Path directory) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.keySet().removeIf(name -> name.matches(UNWANTED));
    return new Shell(directory, variables);
  }

  /** A shell with the staged programs and its directory on PATH, and its own cache and leases. */
  public static Shell scratch(Path directory) {
    return plain(directory)
        .with("PATH", directory + ":" + BUILD.resolve("bin") + ":" + System.getenv("PATH"))
        .with("JBIND_CACHE_DIR", directory.toString())
        .with("JBIND_LEASE_DIR", directory.resolve("leases").toString())
        .with("XDG_STATE_HOME", directory.resolve("state").toString())
        .with("JBIND_PROFILE_DIR", directory.toString())
        .with("CUDA_VISIBLE_DEVICES", "");
  }

  public Shell with(String name, String value) {
    Map<String, String> more = new HashMap<>(variables);
    more.put(name, value);
    return new Shell(directory, more);
  }

  /** The text as one word of a script. */
  public static String quote(Object text) {
    return "'" + text.toString().replace("'", "'\\''") + "'";
  }

  /** Runs the script without standard input. At the deadline it is killed, and the test fails. */
  public Result run(String script) {
    try {
      Path out = Files.createTempFile("jbind", ".out");
      Path err = Files.createTempFile("jbind", ".err");
      Process bash = bash(script).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        bash.getOutputStream().close();
        boolean ended = bash.waitFor(DEADLINE_MINUTES, TimeUnit.MINUTES);
        bash.descendants().forEach(ProcessHandle::destroyForcibly);
        int status = bash.destroyForcibly().waitFor();
        Result result = new Result(script, status, Files.readString(out), Files.readString(err));
        assertTrue(ended, () -> "Not done in time" + result);
        return result;
      } finally {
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

  /**
   * Under nohup SIGHUP is ignored, and a shell cannot trap a signal that it started out ignoring.
   */
  ProcessBuilder bash(String script) {
    ProcessBuilder builder = new ProcessBuilder("env", "--default-signal", "bash", "-c", script);
    builder.environment().clear();
    builder.environment().putAll(variables);
    return builder.directory(directory.toFile());
  }

  /** Two of this machine's CPUs, on different cores. Without them the test is skipped. */
  public List<Integer> twoCores() {
    if (firstCpusOfCores == null) {
      firstCpusOfCores =
          run("jbind run -n 2 -o smt:1,verbose:0 -- printenv JBIND_CPUS")
              .stdout()
              .lines()
              .map(list -> Integer.parseInt(list.split("[-,]", -1)[0]))
              .sorted()
              .distinct()
              .toList();
    }
    assumeTrue(firstCpusOfCores.size() == 2, "needs a machine with two cores");
    return firstCpusOfCores;
  }

  /** Runs each console block of a page in docs/, compares the output, and returns their number. */
  public int checkExamples(String page, String preamble) throws IOException {
    String text = Files.readString(CHECKOUT.resolve("docs").resolve(page));
    Matcher example = Pattern.compile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```").matcher(text);
    int count = 0;
    for (; example.find(); count++) {
      assertEquals(example.group(2), run(preamble + example.group(1)).ok().stdout());
    }
    return count;
  }
}
