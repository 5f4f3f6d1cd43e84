package jbind.samples;

import java.util.Arrays;
import java.util.List;

/** What each of a run of intervals added to each counter. Times are in seconds. */
public final class Series {
  /** Where each counter stands in a row. Another release may have more, or fewer. */
  static final class Columns {
    private final int[] places = new int[Counter.ALL.length];
    private final double[] units = new double[Counter.ALL.length];
    private final int count;

    Columns(String names) {
      List<String> list = Arrays.asList(names.strip().split(" ", -1));
      count = list.size();
      for (Counter counter : Counter.ALL) {
        places[counter.ordinal()] = list.indexOf(counter.name());
        units[counter.ordinal()] = counter.isTime() ? 1e-6 : 1;
      }
    }
  }

  private final Columns columns;
  private final long[] numbers;

  Series(Columns columns, long[] numbers) {
    FlatJson.require(numbers.length > 0 && numbers.length % columns.count == 0);
    this.columns = columns;
    this.numbers = numbers;
  }

  public int rows() {
    return numbers.length / columns.count;
  }

  /** 0 for a counter that the file lacks. */
  public double at(int row, Counter counter) {
    int place = columns.places[counter.ordinal()];
    return place < 0 ? 0 : numbers[row * columns.count + place] * columns.units[counter.ordinal()];
  }

  public double total(Counter counter) {
    double total = 0;
    for (int row = rows() - 1; row >= 0; row--) {
      total += at(row, counter);
    }
    return total;
  }

  Series from(int row) {
    return new Series(columns, Arrays.copyOfRange(numbers, row * columns.count, numbers.length));
  }
}
