package jbind.options;

import java.util.ArrayList;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;

/** The option {@code cores:4/1}: how many cores each rank gets. The last number repeats. */
public record CoreCounts(List<Integer> counts) {
  static CoreCounts parse(String text) {
    List<Integer> counts = new ArrayList<>();
    for (String count : text.split("/", -1)) {
      counts.add(Text.number("each N of cores:N/N...", count, 1, Limits.IDS));
    }
    return new CoreCounts(List.copyOf(counts));
  }

  public int[] forRanks(int ranks) {
    if (counts.size() > ranks) {
      throw new BadInputException(
          "cores: has numbers for "
              + counts.size()
              + " ranks, but this node has "
              + ranks
              + "; give fewer numbers, since the last one repeats");
    }
    int[] sizes = new int[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      sizes[rank] = counts.get(Math.min(rank, counts.size() - 1));
    }
    return sizes;
  }

  @Override
  public String toString() {
    return Text.commas(counts).replace(',', '/');
  }
}
