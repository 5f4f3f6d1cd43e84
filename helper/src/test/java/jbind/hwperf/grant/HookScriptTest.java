package jbind.hwperf.grant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the hooks' shell parts start jbind, which here only prints its arguments. */
class HookScriptTest {
  @TempDir Path prefix;

  @BeforeEach
  void install() throws IOException {
    assumeFalse(Files.exists(Path.of(State.JOURNAL)), "this machine has a grant of its own");
    Path checkout = Path.of(System.getProperty("jbind.checkout"));
    for (String hook : new String[] {"prolog", "epilog"}) {
      Path real =
          script("libexec/jbind/" + hook, Files.readString(checkout.resolve(hook + "/" + hook)));
      Files.createSymbolicLink(prefix.resolve(hook), real);
    }
    script("bin/jbind", "#!/bin/sh\necho \"$*\"");
    script("bin/flux", "#!/bin/sh\necho \"$JOBSPEC\"");
  }

  private Path script(String name, String text) throws IOException {
    Path file = prefix.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setAttribute(Files.writeString(file, text), "unix:mode", 0755);
  }

  private String run(String hook, Map<String, String> variables) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(prefix.resolve(hook).toString());
    builder.environment().clear();
    builder.environment().putAll(variables);
    Process process = builder.redirectErrorStream(true).start();
    String output = String.join("\n", process.inputReader().lines().toList());
    assertEquals(0, process.waitFor(), output);
    return output;
  }

  @ParameterizedTest
  @CsvSource({
    "hwperf, true", "a&hwperf, true", "'hwperf,a', true", "a|hwperf*2, true", "[hwperf|a], true",
    "(a&hwperf), true", "[a|hwperf], true", "(hwperf|a), true", "'', false", "nohwperf, false",
    "hwperf2&a, false", "hwperf-old, false", "*, false"
  })
  void underSlurmOnlyTheWholeNameStartsIt(String constraint, boolean starts) throws Exception {
    Map<String, String> job = Map.of("SLURM_JOB_ID", "0", "SLURM_JOB_CONSTRAINTS", constraint);
    assertEquals(starts ? "hwperf prolog" : "", run("prolog", job));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {"properties":["hwperf"]};             true
          {"not":[{"properties":["^hwperf"]}]};  true
          {"properties":["^hwperf"]};            false
          {"cwd":"/home/a/hwperf"};              false
          """)
  void underFluxTheJobspecMustNameIt(String jobspec, boolean starts) throws Exception {
    Map<String, String> job =
        Map.of("FLUX_JOB_ID", "f2", "JOBSPEC", jobspec, "PATH", prefix + "/bin:/usr/bin:/bin");
    assertEquals(starts ? "hwperf prolog" : "", run("prolog", job));
  }

  @Test
  void anEpilogOnAClosedNodeStartsNothing() throws Exception {
    assertEquals("", run("epilog", Map.of("SLURM_JOB_ID", "0", "SLURM_JOB_CONSTRAINTS", "hwperf")));
    assertEquals("", run("epilog", Map.of("FLUX_JOB_ID", "f2")));
  }
}
