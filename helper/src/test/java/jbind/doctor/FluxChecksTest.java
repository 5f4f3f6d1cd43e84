package jbind.doctor;

import static jbind.doctor.Expectations.expect;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.hwperf.grant.FakeNode;
import jbind.testing.Flux;
import jbind.testing.FluxSetUp;
import jbind.testing.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real {@code flux} answers, about a configuration under a scratch root. */
class FluxChecksTest {
  private static final Path PREFIX = Shell.CHECKOUT.resolve("build");

  private final List<Path> links = new ArrayList<>();
  private FakeNode node;
  private FluxSite flux;
  private Path directory;

  @BeforeEach
  void create(@TempDir Path root) throws IOException {
    node = new FakeNode(root);
    Programs programs = new Programs(node.host(), Map.of("PATH", System.getenv("PATH")), 60);
    Optional<Path> program = programs.find("flux");
    assumeTrue(program.isPresent(), "flux is not on PATH");
    flux = new FluxSite(programs, program.get());
    directory = flux.directory();
    assertTrue(directory.startsWith(root));
    node.put("/proc/sys/kernel/hostname", "n7.example.org");
    for (String installed : List.of("/usr/bin/flux", "/usr/libexec/flux/flux-imp")) {
      assertTrue(node.put(installed, "").toFile().setExecutable(true));
    }
  }

  /** JUnit would warn of each link that leads out of its directory. */
  @AfterEach
  void removeLinks() throws IOException {
    for (Path link : links) {
      Files.deleteIfExists(link);
    }
  }

  private Path file(String name) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.deleteIfExists(file);
    return file;
  }

  private void link(String name, String target) throws IOException {
    links.add(Files.createSymbolicLink(file(name), PREFIX.resolve(target)));
  }

  @Test
  void followsTheRcFileToThePlugin() throws IOException {
    Reporter.Check check = new FluxPluginCheck(PREFIX, directory, new UsedFiles())::run;
    link("shell/lua.d/jbind_hwperf.lua", "share/jbind/flux/jbind_hwperf.lua");
    expect(check, "NOTE it: binding is not set up.*");
    link("shell/lua.d/jbind.lua", "gone");
    expect(check, "ERROR it: .*jbind.lua is a link to nothing.*");
    Files.copy(Shell.CHECKOUT.resolve("shell-plugin/jbind.lua"), file("shell/lua.d/jbind.lua"));
    expect(check, "ERROR it: .* which is missing.*a link to .*");

    Path plugin = node.put("/lib/jbind_flux.so", "");
    Files.writeString(file("shell/lua.d/jbind.lua"), "plugin.load { file = '" + plugin + "' }");
    Files.writeString(file("shell/lua.d/m.lua"), "plugin.load { file = 'mpibind_flux.so' }");
    expect(check, "OK it: .* loads " + plugin + "; ", "WARNING it: mpibind .*m.lua");

    assumeTrue(Files.exists(PREFIX.resolve("lib/jbind/jbind_flux.so")), "the plugin is not built");
    link("shell/lua.d/jbind.lua", "share/jbind/flux/jbind.lua");
    expect(check, "OK it: .* loads .*/build/lib/jbind/jbind_flux.so; ", "WARNING it: mpibind .*");
  }

  @Test
  void leadsFromALonePrologToTheDocumentedSetUp() throws IOException {
    Reporter.Check check = new FluxHwperfChecks(PREFIX, flux, directory, new UsedFiles())::run;
    expect(check, "NOTE it: hwperf is not set up; ");
    link("system/prolog.d/jbind", "libexec/jbind/prolog");
    expect(
        check,
        "ERROR it: no epilog is jbind's.*",
        "WARNING it: a refusal does not reach.*",
        "ERROR flux config: .*allow-root-owner, .*prolog.per-rank, .*epilog.per-rank.*",
        "WARNING flux filter: .*jbind_validator.py.*",
        "WARNING flux property: .*");

    link("system/epilog.d/jbind", "libexec/jbind/epilog");
    link("shell/lua.d/jbind_hwperf.lua", "share/jbind/flux/jbind_hwperf.lua");
    Files.writeString(file("system/conf.d/site.toml"), FluxSetUp.systemConfiguration());
    expect(
        check,
        "WARNING it: no housekeeping.*",
        "OK flux config.*",
        "OK flux commands.*",
        "OK flux filter.*",
        "OK flux property.*");

    link("system/housekeeping.d/jbind", "libexec/jbind/epilog");
    node.put("/proc/sys/kernel/hostname", "n70");
    expect(
        check,
        "OK it.*",
        "OK flux config.*",
        "OK flux commands.*",
        "OK flux filter.*",
        "WARNING flux property.*");

    Files.writeString(file("system/conf.d/jbind.toml"), "[access");
    expect(check, "WARNING it: not checked: .*jbind.toml.*");
  }

  @Test
  void findsWhatALaterFileUndoes() throws IOException {
    Reporter.Check check = new FluxHwperfChecks(PREFIX, flux, directory, new UsedFiles())::run;
    link("system/prolog.d/jbind", "libexec/jbind/prolog");
    String documented = FluxSetUp.systemConfiguration();
    Files.writeString(file("system/conf.d/a.toml"), documented);
    Files.writeString(
        file("system/conf.d/b.toml"),
        """
        [job-manager]
        plugins = [{ load = "perilog.so" }]
        prolog = { command = ["flux-imp", "run", "prolog"] }
        """);
    expect(
        check,
        ">> the links >>",
        "OK flux config.*",
        "ERROR flux commands: .*or run flux-imp.*",
        "WARNING flux arrays: job-manager.plugins in .*b.toml replaces .*a.toml.*alloc-check.*",
        "OK flux filter.*",
        "OK flux property.*");

    Files.writeString(file("system/conf.d/b.toml"), "[job-manager]\nplugins = []\n");
    expect(check, ">> the links >>", "WARNING flux config: .*lacks perilog.so.*", ">> more >>");

    Files.writeString(
        file("system/conf.d/b.toml"), documented.replace("[job-manager.housekeeping]", ""));
    Files.delete(directory.resolve("system/conf.d/a.toml"));
    expect(check, ">> the links >>", "WARNING flux config: .*no housekeeping.*", ">> more >>");
  }

  @Test
  void tellsRunningJobsFromEndedOnes(@TempDir Path scratch) throws IOException {
    try (Flux instance = new Flux(scratch, "flux start")) {
      String ended = instance.run("flux submit --wait-event=clean true | flux job id").text();
      String alive = instance.run("flux submit --wait-event=start sleep 999 | flux job id").text();
      Programs programs = new Programs(node.host(), Map.of("FLUX_URI", instance.uri()), 60);
      FluxSite running = new FluxSite(programs, flux.flux());
      assertFalse(running.holds(ended));
      assertTrue(running.holds(alive));
      assertFalse(running.holds("12345"));
    }
  }
}
