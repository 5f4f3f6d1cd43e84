package jbind.account;

/** Arithmetic that stays in range whatever a sample holds. */
final class Shares {
  private Shares() {}

  /** From 0 to 1, and 0 if the whole is nothing. */
  static double of(double part, double whole) {
    return whole > 0 ? within(0, part / whole, 1) : 0;
  }

  /** The upper bound wins. */
  static double within(double least, double value, double most) {
    return Math.min(most, Math.max(least, value));
  }

  static double rounded(double share) {
    return Math.round(10_000 * share) / 10_000.0;
  }
}
