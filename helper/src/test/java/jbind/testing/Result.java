package jbind.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;

/** How a script ended. Its {@code toString} is a complete message for a failed assertion. */
public record Result(String script, int status, String stdout, String stderr) {
  /** Fails the test unless the status is 0. */
  public Result ok() {
    return hasStatus(0);
  }

  public Result hasStatus(int expected) {
    assertEquals(expected, status, this::toString);
    return this;
  }

  /** Standard output without the white space around it, of a script that must have succeeded. */
  public String text() {
    return ok().stdout.strip();
  }

  /** The lines of {@link #text}. */
  public List<String> lines() {
    return text().lines().toList();
  }

  /** The exact lines of a script that must have succeeded and complained of nothing. */
  public List<String> quietLines() {
    assertEquals("", ok().stderr, this::toString);
    return stdout.lines().toList();
  }

  /** Asserts status 2, no output, and one line of jbind's that names the cause. */
  public void assertRefused(String cause) {
    assertEquals("", hasStatus(2).stdout, this::toString);
    assertEquals(1, stderr.lines().count(), this::toString);
    assertTrue(stderr.startsWith("jbind: ") && stderr.contains(cause), this::toString);
  }

  @Override
  public String toString() {
    return "\n$ %s\nstatus: %d\nstdout:\n%sstderr:\n%s"
        .formatted(script.strip(), status, stdout, stderr);
  }
}
