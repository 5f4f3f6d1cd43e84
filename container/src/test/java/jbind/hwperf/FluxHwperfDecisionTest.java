package jbind.hwperf;

import static jbind.hwperf.HwperfSite.assertHas;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jbind.testing.Flux;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The validator and the prolog's decision, on two real brokers of this machine with a pretended
 * inventory. The prolog runs with --dry-run, so that it changes nothing here.
 */
class FluxHwperfDecisionTest {
  private static final String CONFIGURATION =
      """
      [resource]
      noverify = true
      [[resource.config]]
      hosts = "n[0-1]"
      cores = "0-1"
      [[resource.config]]
      hosts = "n0"
      gpus = "0"
      properties = ["hwperf"]

      [ingest.validator]
      plugins = ["jobspec", "%1$s/share/jbind/flux/jbind_validator.py"]
      args = [%2$s]

      [job-manager]
      plugins = [{ load = "perilog.so" }]
      [job-manager.prolog]
      per-rank = true
      command = ["sh", "-c", "%1$s/libexec/jbind/prolog --dry-run >%3$s/decision"]
      """;
  private static final String PRELUDE =
      """
      run() {
        echo "$1: $(flux run -o cpu-affinity=off "${@:2}" grep ^would decision 2>&1)"
      }
      """;

  @TempDir Path directory;

  private String inFlux(String validatorArguments, String script) throws IOException {
    Flux.assumeFlux();
    Files.writeString(
        directory.resolve("flux.toml"),
        CONFIGURATION.formatted(Shell.BUILD, validatorArguments, directory));
    try (Flux flux = new Flux(directory, "flux start -s2 --test-hosts=n[0-1] -c flux.toml")) {
      return flux.run(PRELUDE + script).text();
    }
  }

  private static void assertCase(String name, String words, String output) {
    assertHas(words, output.lines().filter(l -> l.startsWith(name + ":")).findAny().orElse(output));
  }

  @Test
  void theValidatorTurnsAwaySharedRequests() throws Exception {
    String output =
        inFlux(
            "",
            """
            run shared -N1 -n1 --requires=hwperf
            run nested -n1 --requires='hwperf or rank:1'
            run scope -N1 -x --requires=hwperf -S hwperf=fpga
            run unasked -N1 -x -S hwperf=cpu
            run avoided -n1 --requires=^hwperf
            run unrequested -N1 -x --requires=rank:0
            run exclusive -N1 -x --requires=hwperf -S hwperf=cpu
            run elsewhere -N1 -x --requires='(hwperf or rank:1) and rank:1'
            """);
    assertCase("shared", "add --exclusive", output);
    assertCase("nested", "add --exclusive", output);
    assertCase("scope", "must be cpu, gpu or all", output);
    assertCase("unasked", "add --requires=hwperf", output);
    assertCase("avoided", "would grant nothing", output);
    assertCase("unrequested", "would grant nothing", output);
    assertCase("exclusive", "scope=cpu", output);
    assertCase("elsewhere", "lacks the hwperf property", output);
  }

  @Test
  void withoutTheValidatorsHelpThePrologComparesCoresAndGpus() throws Exception {
    String output =
        inFlux(
            "\"--hwperf-whole-nodes\"",
            """
            run core -n1 -c1 -g1 --requires=hwperf
            run gpu -n1 -c2 --requires=hwperf
            run whole -n1 -c2 -g1 --requires=hwperf
            """);
    assertCase("core", "would refuse: the job does not hold all", output);
    assertCase("gpu", "would refuse: the job does not hold all", output);
    assertCase("whole", "would grant: job=flux-", output);
  }
}
