package jbind.tune;

import java.util.List;

/**
 * How many times better one shape is than another, with the 99% confidence interval of a paired
 * t-test. The ends are NaN until the two have met in {@link #LEAST_ROUNDS} rounds.
 */
public record Gain(double ratio, double low, double high) {
  public static final int LEAST_ROUNDS = 3;

  /**
   * Student's t by degrees of freedom, from 2. The winner is picked from several and looked at
   * after each round, so at 95% equal shapes would often seem to differ.
   */
  private static final double[] T_99 = {
    9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250, 3.169, 3.106, 3.055, 3.012, 2.977, 2.947
  };

  /** Each difference is the logarithm of one round's ratio. */
  static Gain of(List<Double> differences) {
    int count = differences.size();
    double mean = differences.stream().mapToDouble(d -> d).average().orElseThrow();
    if (count < LEAST_ROUNDS) {
      return new Gain(Math.exp(mean), Double.NaN, Double.NaN);
    }
    double squares = differences.stream().mapToDouble(d -> (d - mean) * (d - mean)).sum();
    double t = T_99[Math.min(count - LEAST_ROUNDS, T_99.length - 1)];
    double reach = t * Math.sqrt(squares / (count - 1) / count);
    return new Gain(Math.exp(mean), Math.exp(mean - reach), Math.exp(mean + reach));
  }

  public boolean hasSpread() {
    return !Double.isNaN(low);
  }

  /** Whether noise cannot explain it. */
  public boolean isClear() {
    return low > 1;
  }
}
