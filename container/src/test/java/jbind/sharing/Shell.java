package jbind.sharing;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.cluster.Cluster;
import jbind.cluster.Result;

/** Runs bash on the machine of the tests, in a scratch directory, with the staged jbind on PATH. */
public record Shell(Path directory) {
  public Result run(String script) throws IOException, InterruptedException {
    Path out = directory.resolve(".stdout");
    Path err = directory.resolve(".stderr");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", script)
            .directory(directory.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> name.matches("(JBIND|OMP|SLURM|FLUX)(_.*)?"));
    variables.put("PATH", Cluster.CHECKOUT.resolve("build/bin") + ":" + System.getenv("PATH"));
    variables.put("JBIND_LEASE_DIR", directory.resolve("leases").toString());
    Process bash = builder.start();
    boolean ended = bash.waitFor(5, MINUTES);
    bash.descendants().forEach(ProcessHandle::destroyForcibly);
    int status = bash.destroyForcibly().waitFor();
    Result result = new Result(script, status, Files.readString(out), Files.readString(err));
    assertTrue(ended, () -> "Not done in time" + result);
    return result;
  }

  /** Runs each console block of a page in docs/, compares the output, and returns their number. */
  public int checkExamples(String page, String preamble) throws IOException, InterruptedException {
    String text = Files.readString(Cluster.CHECKOUT.resolve("docs").resolve(page));
    Matcher example = Pattern.compile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```").matcher(text);
    int count = 0;
    for (; example.find(); count++) {
      assertEquals(example.group(2), run(preamble + example.group(1)).ok().stdout());
    }
    return count;
  }
}
