package jbind.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainFailuresTest {
  @TempDir Path directory;

  private Result run(String script) {
    return Shell.scratch(directory).run(script);
  }

  @Test
  void itPlansAndBindsUnderALoginNodesLimitOfAddressSpace() {
    List<String> lines =
        run("ulimit -v 1000000; jbind plan -n 1; JBIND=on jbind-exec printenv JBIND_ACTIVE")
            .quietLines();
    assertTrue(lines.get(0).startsWith("1 rank on "), lines::toString);
    assertEquals("1", lines.get(lines.size() - 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plan -n 1", "run --cores 1 true", "doctor", "--version"})
  void whenJavaCannotStartOneLineSaysWhy(String arguments) {
    Result result = run("ulimit -v 100000; jbind " + arguments).hasStatus(1);
    assertEquals("", result.stdout());
    assertEquals(
        "jbind: Java cannot start in the 97 MiB that ulimit -v allows; raise it to 1000000\n",
        result.stderr());
  }

  @Test
  void doctorChecksADraftConfigurationWhoeverCanWriteIt() {
    String check =
        "printf '%s' >draft.yaml; chmod 666 draft.yaml; jbind doctor --config draft.yaml";
    assertTrue(
        run(check.formatted("binding:\\n  options: smt:1\\n"))
            .text()
            .endsWith("draft.yaml is valid"));
    String faults =
        run(check.formatted("binding:\\n  options: smtt\\nhwperf:\\n  nvidai: on\\n"))
            .hasStatus(1)
            .stdout();
    assertTrue(faults.contains("draft.yaml:2: binding.options: unknown option 'smtt'"), faults);
    assertTrue(faults.contains("draft.yaml:4: unknown key 'nvidai'"), faults);
    assertTrue(
        run("jbind doctor --config none.yaml").hasStatus(1).stdout().contains("does not exist"));
  }
}
