package jbind.placement;

import java.util.List;
import jbind.base.IdSet;

/**
 * What the user told the scheduler about each rank's CPUs.
 *
 * @param leastCpus as from Slurm's --cpus-per-task, or 0
 * @param leastCores as from Flux's --cores-per-task, or 0
 * @param masks each rank's CPUs where they are chosen already; otherwise empty
 * @param alternatesSockets whether neighbouring ranks go to different sockets
 */
public record Layout(int leastCpus, int leastCores, List<IdSet> masks, boolean alternatesSockets) {
  public static final Layout FREE = new Layout(0, 0, List.of(), false);

  public Layout withMasks(List<IdSet> others) {
    return new Layout(leastCpus, leastCores, others, alternatesSockets);
  }
}
