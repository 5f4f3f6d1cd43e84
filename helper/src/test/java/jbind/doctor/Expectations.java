package jbind.doctor;

import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.util.ArrayList;
import java.util.List;

final class Expectations {
  private Expectations() {}

  /** Asserts each finding of the check, as a pattern for "LEVEL subject: text; fix". */
  static void expect(Reporter.Check check, String... patterns) {
    List<String> lines = new ArrayList<>();
    new Reporter(
            "",
            f -> lines.add("%s %s: %s; %s".formatted(f.level(), f.subject(), f.text(), f.fix())))
        .check("it", check);
    assertLinesMatch(List.of(patterns), lines);
  }
}
