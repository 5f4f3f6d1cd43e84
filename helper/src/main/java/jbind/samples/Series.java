package jbind.samples;

import java.util.Arrays;
import java.util.List;

/** What each of a run of intervals added to each column. Times are in seconds. */
@SuppressWarnings("EnumOrdinal") // The places never leave this process.
public final class Series {
  /** Where each column stands in a row. Another release may have more, or fewer. */
  static final class Header {
    private final int[] places = new int[Column.ALL.length];
    private final double[] units = new double[Column.ALL.length];
    private final int count;

    Header(String names) {
      List<String> list = Arrays.asList(names.strip().split(" ", -1));
      count = list.size();
      for (Column column : Column.ALL) {
        places[column.ordinal()] = list.indexOf(column.name());
        units[column.ordinal()] = column.isTime() ? 1e-6 : 1;
      }
    }
  }

  private final Header header;
  private final long[] numbers;

  Series(Header header, long[] numbers) {
    FlatJson.require(numbers.length > 0 && numbers.length % header.count == 0);
    this.header = header;
    this.numbers = numbers;
  }

  public int rows() {
    return numbers.length / header.count;
  }

  /** 0 for a column that the file lacks. */
  public double at(int row, Column column) {
    int place = header.places[column.ordinal()];
    return place < 0 ? 0 : numbers[row * header.count + place] * header.units[column.ordinal()];
  }

  public double total(Column column) {
    double total = 0;
    for (int row = rows() - 1; row >= 0; row--) {
      total += at(row, column);
    }
    return total;
  }

  Series from(int row) {
    return new Series(header, Arrays.copyOfRange(numbers, row * header.count, numbers.length));
  }
}
