package jbind.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import jbind.placement.Option;
import jbind.placement.Rank;

/** The text that {@code verbose} and {@code help} print. */
public final class MapLines {
  private MapLines() {}

  /** Starts as mpibind's line does, which people's scripts parse. */
  public static String task(Rank rank, boolean detailed) {
    String line =
        "task "
            + rank.index()
            + " nths "
            + rank.threads()
            + " gpus "
            + commas(rank.gpuIndices())
            + " cpus "
            + rank.cpus();
    return detailed ? line + " mems " + rank.mems() + " nics " + commas(rank.nicNames()) : line;
  }

  public static List<String> help() {
    List<String> lines = new ArrayList<>();
    lines.add("options, separated by commas:");
    for (Option option : Option.values()) {
      lines.add("  " + option.syntax());
      lines.add("      " + option.meaning());
    }
    return lines;
  }

  /** Never with ranges, which GPU runtimes misread. */
  public static String commas(List<?> items) {
    StringJoiner list = new StringJoiner(",");
    for (Object item : items) {
      list.add(item.toString());
    }
    return list.toString();
  }
}
