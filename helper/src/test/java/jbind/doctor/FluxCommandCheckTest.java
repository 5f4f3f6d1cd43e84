package jbind.doctor;

import static jbind.doctor.Expectations.expect;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import jbind.hwperf.grant.FakeNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FluxCommandCheckTest {
  private static final String IMP = "/usr/libexec/flux/flux-imp";
  private static final String THROUGH_THE_IMP =
      "{exec: {imp: '" + IMP + "'}, job-manager: {prolog: {}}}";

  private FakeNode node;
  private FluxSite flux;

  /** The caller has the IMP on PATH, which does not help the broker. */
  @BeforeEach
  void create(@TempDir Path root) throws IOException {
    node = new FakeNode(root);
    Map<String, String> variables = Map.of("PATH", program(IMP).getParent().toString());
    flux = new FluxSite(new Programs(node.host(), variables, 1), program("/opt/flux/bin/flux"));
  }

  private Path program(String file) throws IOException {
    return Files.setPosixFilePermissions(
        node.put(file, ""), PosixFilePermissions.fromString("rwxr-x---"));
  }

  private Reporter.Check check(String config) {
    return new FluxCommandCheck(flux, JsonParser.parseString(config).getAsJsonObject())::run;
  }

  private Reporter.Check prolog(String program) {
    return check("{job-manager: {prolog: {command: ['" + program + "', 'run', 'prolog']}}}");
  }

  @Test
  void aBareNameMustBeOnTheBrokersPath() throws IOException {
    expect(prolog("flux-imp"), "ERROR it: .* flux-imp for job-manager.prolog; .*leave command.*");
    expect(prolog("flux"), "OK it.*");
    program("/usr/local/sbin/flux-imp");
    expect(prolog("flux-imp"), "OK it.*");
  }

  @Test
  void aPathMustLeadToAProgram() throws IOException {
    expect(prolog(IMP), "OK it.*");
    node.put("/etc/plain", "");
    for (String path : new String[] {"/gone", "/etc/plain", "/etc", "../bin/flux", ""}) {
      expect(prolog(path), "ERROR it: the broker cannot find or run " + path + " for .*");
    }
  }

  @Test
  void eachHookWithoutACommandNeedsTheImp() throws IOException {
    expect(
        check("{job-manager: {prolog: {}, epilog: {command: ['flux']}, housekeeping: {}}}"),
        "ERROR it: job-manager.prolog has no command, .*no exec.imp.*",
        "ERROR it: job-manager.housekeeping has no command, .*no exec.imp.*");
    Files.delete(node.host().path(IMP));
    expect(check(THROUGH_THE_IMP), "ERROR it: .* " + IMP + " for .*; set exec.imp .*");
  }

  @Test
  void theImpsPathMustHoldFlux() throws IOException {
    program("/usr/local/bin/flux");
    expect(check(THROUGH_THE_IMP), "WARNING it: .*; ln -s .*/opt/flux/bin/flux /usr/bin/");
    program("/usr/bin/flux");
    expect(check(THROUGH_THE_IMP), "OK it.*");
  }
}
