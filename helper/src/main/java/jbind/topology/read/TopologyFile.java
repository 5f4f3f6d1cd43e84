package jbind.topology.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.topology.Core;
import jbind.topology.Node;

/** JBIND_TOPOFILE: a description to use in place of discovery, if it is of this node. */
public final class TopologyFile {
  private static final Path CPUS = Path.of("/sys/devices/system/cpu");

  private TopologyFile() {}

  public static Node read(String path) {
    try {
      if (Files.exists(Path.of(path)) && !Files.isRegularFile(Path.of(path))) {
        throw new BadInputException(path + " is not a regular file; name an hwloc XML file");
      }
      Node node = Topologies.file(Path.of(path));
      IdSet online = list("online");
      if (!node.cpus().containsAll(online) || !list("present").containsAll(node.cpus())) {
        throw foreign(path, "it has CPUs " + node.cpus() + ", and this node " + online);
      }
      for (Core core : node.cores()) {
        IdSet cpus = core.cpus().and(online);
        if (!cpus.isEmpty()
            && !cpus.equals(list("cpu" + cpus.get(0) + "/topology/thread_siblings_list"))) {
          throw foreign(path, "its core with CPUs " + cpus + " is not one here");
        }
      }
      return node;
    } catch (BadInputException e) {
      throw new BadInputException("JBIND_TOPOFILE: " + e.getMessage(), e);
    }
  }

  private static BadInputException foreign(String path, String evidence) {
    return new BadInputException(
        path + " is not of this node: " + evidence + "; save one here with lstopo, or unset it");
  }

  private static IdSet list(String file) {
    try {
      return IdSet.parse(file, Files.readString(CPUS.resolve(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
