package jbind.measure;

import java.util.List;
import java.util.Map;
import jbind.account.Timeline;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/**
 * Measured ranks, and each quantity over all of them.
 *
 * @param profiles of each launch that was profiled, by its name
 * @param timelines of the same launches
 */
public record Report(
    List<Row> rows,
    List<Summary> summaries,
    Map<String, JobProfile> profiles,
    Map<String, Timeline> timelines,
    List<String> warnings) {
  /**
   * Over the ranks that have a value; null where none has.
   *
   * @param imbalance the highest value over the mean: 1 is even
   * @param missing how many ranks have none
   * @param counted the least share of its time for which a rank counted it; null if all of it
   */
  public record Summary(
      Quantity quantity,
      Double total,
      Double mean,
      Double min,
      Double max,
      Double imbalance,
      int missing,
      Double counted) {}

  /** Several launches have no efficiency in common. */
  public Efficiency efficiency() {
    return profiles.size() == 1
        ? profiles.values().iterator().next().efficiency()
        : Efficiency.UNKNOWN;
  }
}
