package jbind.measure;

import java.util.function.Supplier;
import jbind.base.IdSet;
import jbind.os.Procfs;
import jbind.rank.Origin;
import jbind.topology.Node;

/**
 * The rank that is about to be measured.
 *
 * @param process the one that stands for the rank until it ends
 * @param node asked for only where it matters, since finding it takes time
 */
public record MeasuredRank(
    Origin origin, IdSet cpus, Procfs procfs, int process, Supplier<Node> node) {}
