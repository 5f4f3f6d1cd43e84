package jbind.base;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;

/**
 * An immutable set of CPU, memory node or GPU numbers, written as the kernel does: {@code 0-3,8}.
 * Its size in memory follows its members, not the highest of them, as a node has one per core.
 */
public final class IdSet {
  public static final IdSet EMPTY = new IdSet(new int[0]);

  private final int[] ascending;
  private final int hash;

  private IdSet(int[] ascending) {
    this.ascending = ascending;
    hash = Arrays.hashCode(ascending);
  }

  public static IdSet of(int... ids) {
    int[] sorted = ids.clone();
    Arrays.sort(sorted);
    int distinct = 0;
    for (int id : sorted) {
      if (distinct == 0 || id != sorted[distinct - 1]) {
        sorted[distinct++] = id;
      }
    }
    return new IdSet(Arrays.copyOf(sorted, distinct));
  }

  public static IdSet of(Collection<Integer> ids) {
    int[] array = new int[ids.size()];
    int count = 0;
    for (int id : ids) {
      array[count++] = id;
    }
    return of(array);
  }

  public static IdSet of(BitSet bits) {
    int[] ids = new int[bits.cardinality()];
    for (int i = 0, id = bits.nextSetBit(0); id >= 0; id = bits.nextSetBit(id + 1)) {
      ids[i++] = id;
    }
    return new IdSet(ids);
  }

  /** Reads a list; {@code what} names it in the error. Blank text is the empty set. */
  public static IdSet parse(String what, String list) {
    BitSet bits = new BitSet();
    for (String span : list.split(",", -1)) {
      if (span.isBlank()) {
        continue;
      }
      String[] ends = span.split("-", 2);
      int first = Text.number("each item of " + what, ends[0], 0, Limits.IDS - 1);
      int last = Text.number("each item of " + what, ends[ends.length - 1], 0, Limits.IDS - 1);
      if (last < first) {
        throw new BadInputException(
            what + " has the backward range " + Text.quote(span) + "; write the lower end first");
      }
      bits.set(first, last + 1);
    }
    return of(bits);
  }

  public static IdSet union(Iterable<IdSet> sets) {
    int size = 0;
    for (IdSet set : sets) {
      size += set.size();
    }
    int[] all = new int[size];
    int filled = 0;
    for (IdSet set : sets) {
      System.arraycopy(set.ascending, 0, all, filled, set.size());
      filled += set.size();
    }
    return of(all);
  }

  public int size() {
    return ascending.length;
  }

  public boolean isEmpty() {
    return ascending.length == 0;
  }

  /** The member at a position, counting from the lowest. */
  public int get(int position) {
    return ascending[position];
  }

  public int[] toArray() {
    return ascending.clone();
  }

  /** The lowest {@code count} members, or all of them. */
  public IdSet limit(int count) {
    return count >= size() ? this : new IdSet(Arrays.copyOf(ascending, count));
  }

  public boolean contains(int id) {
    return Arrays.binarySearch(ascending, id) >= 0;
  }

  public boolean containsAll(IdSet other) {
    return other.minus(this).isEmpty();
  }

  public boolean intersects(IdSet other) {
    if (size() > other.size()) {
      return other.intersects(this);
    }
    for (int id : ascending) {
      if (other.contains(id)) {
        return true;
      }
    }
    return false;
  }

  public IdSet and(IdSet other) {
    return size() > other.size() ? other.and(this) : keep(other, true);
  }

  public IdSet minus(IdSet other) {
    return keep(other, false);
  }

  private IdSet keep(IdSet other, boolean inOther) {
    int[] kept = new int[size()];
    int count = 0;
    for (int id : ascending) {
      if (other.contains(id) == inOther) {
        kept[count++] = id;
      }
    }
    return count == size() ? this : new IdSet(Arrays.copyOf(kept, count));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IdSet set && Arrays.equals(ascending, set.ascending);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    StringBuilder list = new StringBuilder();
    for (int first = 0, last; first < size(); first = last + 1) {
      last = first;
      while (last + 1 < size() && ascending[last + 1] == ascending[last] + 1) {
        last++;
      }
      list.append(first == 0 ? "" : ",").append(ascending[first]);
      if (last > first) {
        list.append('-').append(ascending[last]);
      }
    }
    return list.toString();
  }
}
