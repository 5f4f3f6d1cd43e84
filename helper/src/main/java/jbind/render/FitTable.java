package jbind.render;

import java.util.ArrayList;
import java.util.List;
import jbind.placement.Fit;

/** The rank counts that suit a node, for people to read. */
public final class FitTable {
  private FitTable() {}

  public static String of(List<Fit> fits) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RANKS", "THREADS", "GPUS", "WITHIN", "SPARE CORES"));
    for (Fit fit : fits) {
      rows.add(
          List.of(
              "" + fit.ranks(), "" + fit.threads(), gpus(fit), within(fit), "" + fit.spareCores()));
    }
    return Columns.align(rows);
  }

  private static String gpus(Fit fit) {
    if (fit.gpus() == 0) {
      return "-";
    }
    return fit.gpus() >= fit.ranks()
        ? "" + fit.gpus() / fit.ranks()
        : "1/" + fit.ranks() / fit.gpus();
  }

  private static String within(Fit fit) {
    return switch (fit.within()) {
      case L3 -> "L3";
      case NUMA -> "NUMA domain";
      case SOCKET -> "socket";
      case NODE -> "node";
    };
  }
}
