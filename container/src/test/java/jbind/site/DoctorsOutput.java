package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Pattern;
import jbind.testing.Result;

/** What {@code jbind doctor} printed. Patterns match from a finding's level through its fix. */
record DoctorsOutput(Result result, List<String> findings) {
  /** Each warning and error must have a fix, and an error alone makes the status 1. */
  static DoctorsOutput of(Result result) {
    List<String> findings =
        result
            .stdout()
            .replaceAll("\n +fix:", " fix:")
            .lines()
            .map(line -> line.replaceFirst(" +", " "))
            .toList();
    for (String finding : findings) {
      assertEquals(isFault(finding), finding.contains(" fix: "), result::toString);
    }
    result.hasStatus(findings.stream().anyMatch(line -> line.startsWith("error")) ? 1 : 0);
    assertEquals("", result.stderr());
    return new DoctorsOutput(result, findings);
  }

  DoctorsOutput has(String... patterns) {
    for (String pattern : patterns) {
      assertTrue(
          findings.stream().anyMatch(line -> Pattern.compile(pattern).matcher(line).lookingAt()),
          () -> "No " + pattern + result);
    }
    return this;
  }

  /** Exactly these warnings and errors, other than one about the test machine's own sysctl. */
  DoctorsOutput faults(String... patterns) {
    long count =
        findings.stream()
            .filter(line -> isFault(line) && !line.startsWith("warning perf:"))
            .count();
    assertEquals(patterns.length, count, result::toString);
    return has(patterns);
  }

  private static boolean isFault(String finding) {
    return finding.startsWith("warning") || finding.startsWith("error");
  }
}
