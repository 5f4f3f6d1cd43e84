package jbind.placement;

import java.util.List;

/**
 * What each rank on a node gets.
 *
 * @param warnings the defects that could not be avoided
 * @param reasons why the plan is as it is, for those who ask
 */
public record Plan(List<Rank> ranks, List<Warning> warnings, List<String> reasons) {
  /**
   * One defect.
   *
   * @param routine whether users often want this, so that a launch mentions it only with {@code
   *     verbose}
   */
  public record Warning(String text, boolean routine) {}
}
