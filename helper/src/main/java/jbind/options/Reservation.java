package jbind.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;
import jbind.topology.Node;

/** The first {@code cores} cores of each such part of the node are left to the system. */
public record Reservation(int cores, Level level) {
  static final Reservation NONE = new Reservation(0, Level.NODE);

  /** The CPUs that ranks may use. Cores are counted in the node, whatever the job holds of it. */
  public IdSet unreserved(Node node) {
    List<Core> kept = new ArrayList<>();
    for (List<Core> part : level.split(node.cores())) {
      kept.addAll(part.subList(Math.min(cores, part.size()), part.size()));
    }
    return Cores.cpus(kept);
  }

  @Override
  public String toString() {
    return cores + "/" + level.name().toLowerCase(Locale.ROOT);
  }
}
