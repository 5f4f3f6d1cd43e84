package jbind.topology.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.base.BadInputException;

/**
 * Expands hwloc's synthetic descriptions, as {@code package:2 numa:2 core:8 pu:2}, into its XML.
 * libhwloc would take minutes over some of them, and abort the process on others.
 */
final class Synthetic {
  private record Subtree(BitSet cpus, String xml) {}

  private final List<SyntheticLevel> levels;
  private final int[] cpuNumbers;
  private final int[] numaNumbers;
  private int cpus;
  private int numas;

  private Synthetic(List<SyntheticLevel> levels) {
    this.levels = levels;
    SyntheticLevel last = levels.get(levels.size() - 1);
    cpuNumbers = Numbering.of(last.indexes, last.width, levels);
    int count = 0;
    String indexes = "";
    for (SyntheticLevel level : levels) {
      count += level.width * level.numas;
      indexes = level.numaIndexes.isEmpty() ? indexes : level.numaIndexes;
    }
    if (count > Inventory.NUMA_NODES) {
      throw new BadInputException("it has more than " + Inventory.NUMA_NODES + " NUMA nodes");
    }
    numaNumbers = Numbering.of(indexes, count, levels);
  }

  /** Whether the text was meant as a description rather than a name. */
  static boolean resembles(String text) {
    return text.contains(":") || Names.madeOf(text, Names.DIGITS + " \t");
  }

  static byte[] expand(String description) {
    String machine = new Synthetic(SyntheticLevel.parse(description)).part(0).xml();
    return ("<topology>" + machine + "</topology>").getBytes(UTF_8);
  }

  private Subtree part(int depth) {
    SyntheticLevel level = levels.get(depth);
    BitSet set = new BitSet();
    StringBuilder xml = new StringBuilder("<object type='" + level.objectType() + "'");
    if (depth == levels.size() - 1) {
      set.set(cpuNumbers[cpus]);
      xml.append(" os_index='" + cpuNumbers[cpus++] + "'>");
    } else {
      // hwloc's logical order is by lowest CPU.
      Map<Integer, String> children = new TreeMap<>();
      for (int i = levels.get(depth + 1).width / level.width; i > 0; i--) {
        Subtree child = part(depth + 1);
        set.or(child.cpus());
        children.put(child.cpus().nextSetBit(0), child.xml());
      }
      xml.append('>').append(String.join("", children.values()));
    }
    for (int i = 0; i < level.numas; i++) {
      xml.append("<object type='NUMANode' os_index='" + numaNumbers[numas++]);
      xml.append("' cpuset='" + mask(set) + "'/>");
    }
    return new Subtree(set, xml + "</object>");
  }

  private static String mask(BitSet set) {
    List<String> words = new ArrayList<>();
    for (long word : set.toLongArray()) {
      words.add(Integer.toHexString((int) word));
      words.add(Long.toHexString(word >>> Integer.SIZE));
    }
    Collections.reverse(words);
    return String.join(",", words);
  }
}
