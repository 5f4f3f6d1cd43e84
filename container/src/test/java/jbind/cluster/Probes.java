package jbind.cluster;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import jbind.testing.Result;

/**
 * What the tasks of a script such as {@code srun -n4 probe [LABEL]} saw, in the order of their
 * ranks.
 *
 * <p>The fields are {@code cpus} and the memory {@code policy}, as the kernel reports them; {@code
 * devices}, the GPUs that the task may open; and the variables, by their names.
 */
public record Probes(Result result, List<Map<String, String>> tasks) {
  public static final String UNSET = "(unset)";

  /** Runs the script as the ordinary user. It must succeed. */
  public static Probes run(Cluster cluster, String script) {
    return of(cluster.user(script));
  }

  public static Probes of(Result result) {
    return new Probes(
        result.ok(),
        result
            .stdout()
            .lines()
            .filter(line -> line.startsWith("probe\t"))
            .map(Probes::fields)
            .sorted(comparing(task -> Integer.parseInt(task.get("id"))))
            .toList());
  }

  public Probes labelled(String label) {
    return new Probes(result, tasks.stream().filter(t -> t.get("label").equals(label)).toList());
  }

  public List<String> values(String field) {
    assertFalse(tasks.isEmpty(), () -> "No task ran" + result);
    return tasks.stream().map(task -> task.getOrDefault(field, UNSET)).toList();
  }

  /** Asserts the field's value in each task. */
  public Probes expect(String field, String... expected) {
    assertEquals(List.of(expected), values(field), () -> field + result);
    return this;
  }

  public Probes expectAll(String field, String expected) {
    return expect(field, Collections.nCopies(tasks.size(), expected).toArray(String[]::new));
  }

  /** Asserts that each task has the CPUs that jbind says it has. */
  public Probes expectBound() {
    return expectAll("JBIND_ACTIVE", "1")
        .expect("cpus", values("JBIND_CPUS").toArray(String[]::new));
  }

  /** The lines of standard error that jbind wrote. */
  public List<String> messages() {
    return result.stderr().lines().filter(line -> line.contains("jbind:")).toList();
  }

  public Probes expectNoMessages() {
    assertEquals(List.of(), messages(), result::toString);
    return this;
  }

  /**
   * Asserts that, for each of these regular expressions, exactly one of jbind's lines contains it.
   */
  public Probes expectMessages(String... patterns) {
    for (String pattern : patterns) {
      long found = messages().stream().filter(m -> m.matches(".*(" + pattern + ").*")).count();
      assertEquals(1, found, () -> "Lines with " + pattern + result);
    }
    return this;
  }

  private static Map<String, String> fields(String line) {
    return Arrays.stream(line.split("\t", -1))
        .skip(1)
        .map(field -> field.split("=", 2))
        .collect(toMap(field -> field[0], field -> field[1]));
  }
}
