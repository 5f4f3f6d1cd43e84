package jbind.hours;

import java.util.Arrays;
import java.util.List;
import jbind.account.Use;

/** What a job holds, and the uses that its time can have. The first use is the useful one. */
public enum Resource {
  CORE("core", Arrays.stream(Use.values()).map(Use::word).toList()),
  GPU("GPU", List.of("useful", "gpu-starved", "unused", "unexplained"));

  private final String word;

  @SuppressWarnings("ImmutableEnumChecker") // Both lists are unmodifiable.
  private final List<String> uses;

  Resource(String word, List<String> uses) {
    this.word = word;
    this.uses = uses;
  }

  public String word() {
    return word;
  }

  List<String> uses() {
    return uses;
  }

  /** Every use but the useful one, so unexplained time counts as lost. */
  public List<String> causes() {
    return uses.subList(1, uses.size());
  }
}
