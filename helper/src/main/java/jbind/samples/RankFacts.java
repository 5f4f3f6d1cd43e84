package jbind.samples;

/**
 * What a job's record keeps of a rank, beside its times.
 *
 * @param busiest the start of the command line of the process that ran longest
 * @param status as waitpid gives it
 */
public record RankFacts(
    String cpus, String busiest, int status, boolean hasEnded, boolean wasToldToEnd) {
  static RankFacts of(FlatJson json) {
    return new RankFacts(
        json.text("cpus", ""),
        json.text("busiest", ""),
        json.smallNumber("status"),
        json.flag("has_ended"),
        json.flag("was_told_to_end"));
  }
}
