package jbind.doctor;

import static jbind.doctor.Expectations.expect;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FluxArrayCheckTest {
  private static final String SITE =
      """
      {resource: {config: [{hosts: n1, cores: '0-7'}, {hosts: n2, cores: '0-3'}]},
       job-manager: {plugins: [{load: 'site.so'}]},
       ingest: {validator: {plugins: [jobspec, feasibility], args: ['--require-version=1']}}}
      """;
  private static final String JBIND =
      """
      {resource: {config: [{hosts: n1, properties: [hwperf]}]},
       job-manager: {plugins: [{load: 'perilog.so'}]},
       ingest: {validator: {plugins: [jobspec, 'jbind_validator.py'],
                            args: ['--hwperf-whole-nodes']}}}
      """;

  /** The files are named 0, 1 and so on. */
  private static Reporter.Check check(String... contents) {
    SortedMap<Path, JsonObject> files = new TreeMap<>();
    for (String content : contents) {
      files.put(Path.of("" + files.size()), JsonParser.parseString(content).getAsJsonObject());
    }
    return new FluxArrayCheck(files)::run;
  }

  @Test
  void namesWhatEachArrayLoses() {
    expect(
        check(SITE, JBIND, "{}"),
        "WARNING it: resource.config in 1 replaces that in 0, .*n1.*0-7.* and 1 more; .*",
        "WARNING it: job-manager.plugins in 1 .*site.so\"}; .*",
        "WARNING it: ingest.validator.plugins in 1 .* loses \"feasibility\"; .*",
        "WARNING it: ingest.validator.args in 1 .*--require-version.*");
  }

  @Test
  void isSilentWhereJbindsArraysLoseNothing() {
    expect(check(JBIND));
    expect(check("{ingest: {validator: {plugins: [jobspec]}}}", JBIND));
    expect(check(SITE, "{job-manager: {plugins: [{load: 'other.so'}]}}"));
  }

  @Test
  void anInventoryInTheConfigurationHidesTheSitesFile() {
    String path = "{resource: {path: '/etc/flux/system/R'}}";
    expect(check(JBIND, path), "WARNING it: resource.config in 0 .* ignore resource.path; .*");
    expect(check(SITE, path));
  }
}
