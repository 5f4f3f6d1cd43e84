package jbind.account;

import java.util.List;

/**
 * Turning numbers into text takes far longer than writing that text, and to the kernel it is work.
 * Nothing outside the program shows whether its output is text, so this says only what it could
 * have cost. It is for programs with MPI: for others, writing much is often the work itself.
 */
final class TextOutput {
  /** About what printf takes for numbers. */
  private static final double SECONDS_PER_BYTE = 25e-9;

  private static final double NOTABLE_SHARE = 0.2;

  /** Output that would take longer than all the work did is no text. */
  private static final double IMPOSSIBLE_SHARE = 1.5;

  private TextOutput() {}

  /** Of so many useful seconds, those that writing so many bytes could explain. */
  static double secondsOf(double usefulSeconds, double bytes) {
    double seconds = bytes * SECONDS_PER_BYTE;
    return seconds < IMPOSSIBLE_SHARE * usefulSeconds ? Math.min(seconds, usefulSeconds) : 0;
  }

  /**
   * The share of all ranks' useful time that their output could explain, or 0 if that is small
   * beside the work or beside the time that files were seen to take.
   */
  static double notableShare(List<RankTotals> ranks) {
    double bytes = 0;
    double useful = 0;
    double seen = 0;
    for (RankTotals rank : ranks) {
      boolean counts = rank.node.hasMpi && rank.mpiFileSeconds == 0;
      bytes += counts ? Math.min(rank.writtenBytes, rank.storedBytes) : 0;
      seen += rank.cores * rank.seconds.of(Use.FILES);
      useful += rank.cores * rank.seconds.of(Use.USEFUL);
    }
    double share = Shares.of(secondsOf(useful, bytes), useful);
    return share >= NOTABLE_SHARE && share * useful > 2 * seen ? share : 0;
  }
}
