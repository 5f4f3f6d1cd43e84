package jbind.account;

/** An amount for each use: shares of an interval, or core-seconds. */
@SuppressWarnings("EnumOrdinal") // An array is far smaller than a map, and there are millions.
public final class Parts {
  private final double[] amounts = new double[Use.ALL.length];

  public double of(Use use) {
    return amounts[use.ordinal()];
  }

  void add(Use use, double amount) {
    amounts[use.ordinal()] += amount;
  }

  void add(Parts more, double factor) {
    for (int i = 0; i < amounts.length; i++) {
      amounts[i] += factor * more.amounts[i];
    }
  }

  /** Moves as much of the amount as there is, and returns that. */
  double move(Use from, Use to, double most) {
    double moved = Math.max(0, Math.min(most, of(from)));
    add(from, -moved);
    add(to, moved);
    return moved;
  }

  double total() {
    double total = 0;
    for (double amount : amounts) {
      total += amount;
    }
    return total;
  }

  /** The part in which the rank was neither in MPI nor before or after it. */
  double active() {
    return total() - of(Use.COMMUNICATION) - of(Use.START_UP);
  }
}
