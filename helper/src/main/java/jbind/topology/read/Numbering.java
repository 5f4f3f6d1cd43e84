package jbind.topology.read;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.base.Text;

/**
 * The {@code indexes} attribute of a synthetic description: a list ({@code 0,2,1,3}), loops of step
 * and count ({@code 2*2:1*2}), or the levels to count through first ({@code core:package}).
 */
final class Numbering {
  private Numbering() {}

  /** The OS numbers of {@code total} objects, in the description's order. */
  static int[] of(String indexes, int total, List<SyntheticLevel> levels) {
    int[] numbers;
    if (indexes.isEmpty()) {
      numbers = IntStream.range(0, total).toArray();
    } else if (Names.madeOf(indexes, Names.DIGITS + ",")) {
      numbers = Stream.of(indexes.split(",", -1)).mapToInt(text -> number(text, 0)).toArray();
    } else {
      numbers = interleaved(List.of(indexes.split(":", -1)), total, levels);
    }
    if (numbers.length != total || IdSet.of(numbers).size() != total) {
      throw new BadInputException("indexes must give each of " + total + " objects its own number");
    }
    return numbers;
  }

  private static int[] interleaved(List<String> loops, int total, List<SyntheticLevel> levels) {
    if (loops.size() > SyntheticLevel.LEVELS) {
      throw new BadInputException("indexes has more than " + SyntheticLevel.LEVELS + " loops");
    }
    int[] numbers = new int[total];
    int period = 1;
    for (String loop : loops) {
      String[] factors = loop.split("\\*", 2);
      int step;
      int count;
      if (factors.length == 2) {
        step = number(factors[0], 1);
        count = number(factors[1], 1);
      } else {
        int depth = depth(loop, levels);
        IntStream others = loops.stream().mapToInt(other -> depth(other, levels));
        int above = others.filter(other -> other < depth).max().orElse(0);
        step = total / levels.get(depth).width;
        count = levels.get(depth).width / levels.get(above).width;
      }
      if (step == 0 || period * count > total || (count > 1 && step * count > total)) {
        throw new BadInputException("indexes counts more than the " + total + " objects there are");
      }
      for (int i = 0; i < total; i++) {
        numbers[i] += i / step % count * period;
      }
      period *= count;
    }
    // The innermost loop may be left out.
    for (int i = 0; i < total; i++) {
      numbers[i] += i % (total / period) * period;
    }
    return numbers;
  }

  private static int depth(String name, List<SyntheticLevel> levels) {
    String type = SyntheticLevel.type(name);
    return IntStream.range(0, levels.size())
        .filter(depth -> levels.get(depth).type.equals(type))
        .findFirst()
        .orElseThrow(() -> new BadInputException("indexes names " + type + ", which is no level"));
  }

  private static int number(String text, int least) {
    return Text.number("each of indexes", text, least, Limits.IDS - 1);
  }
}
