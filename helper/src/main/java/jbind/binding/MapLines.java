package jbind.binding;

import jbind.base.Text;
import jbind.placement.Rank;

/** The lines that {@code verbose} prints. */
public final class MapLines {
  private MapLines() {}

  /** The line starts as mpibind's does, because people's scripts parse that. */
  public static String task(Rank rank, boolean detailed) {
    String line =
        "task "
            + rank.index()
            + " nths "
            + rank.threads()
            + " gpus "
            + Text.commas(rank.gpuIndices())
            + " cpus "
            + rank.cpus();
    return detailed
        ? line + " mems " + rank.mems() + " nics " + Text.commas(rank.nicNames())
        : line;
  }
}
