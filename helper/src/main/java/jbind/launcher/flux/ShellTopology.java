package jbind.launcher.flux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.read.Topologies;

/**
 * The node as a Flux instance knows it. A nested instance knows only its own cores, which it
 * numbers from 0, and only the devices beside them.
 *
 * @param online the CPUs of the machine that the shell runs on
 */
public record ShellTopology(Node node, IdSet online) {
  /** XML that cannot be read is no mistake of the user's, and must not end the job as bad input. */
  public static ShellTopology here(String xml) {
    try {
      return new ShellTopology(
          Topologies.xml(xml.getBytes(UTF_8), "Flux's XML"),
          IdSet.parse("online", Files.readString(Path.of("/sys/devices/system/cpu/online"))));
    } catch (BadInputException | IOException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Flux's core numbers count in hwloc's logical order. Empty if one of them is no core. */
  public IdSet cpus(IdSet cores) {
    List<IdSet> cpus = new ArrayList<>();
    for (int core : cores.toArray()) {
      if (core >= node.cores().size()) {
        return IdSet.EMPTY;
      }
      cpus.add(node.cores().get(core).cpus());
    }
    return IdSet.union(cpus);
  }

  public boolean isOfAnotherMachine() {
    return !online.containsAll(node.cpus());
  }

  /** Whether {@code reserve} would count from the wrong cores, and devices may be missing. */
  public boolean isPartial() {
    return !isOfAnotherMachine() && !online.equals(node.cpus());
  }

  /**
   * Whether this topology tells which GPU each id is. It does not where the vendor's library named
   * none, or where a device cgroup hides some and so renumbers the rest.
   *
   * @param deviceFiles how many GPU device files the job may open
   */
  public boolean identifies(IdSet ids, int deviceFiles) {
    List<Integer> named = new ArrayList<>();
    for (Gpu gpu : node.gpus()) {
      if (!gpu.uuid().isEmpty()) {
        named.add(gpu.index());
      }
    }
    return ids.isEmpty() || (IdSet.of(named).containsAll(ids) && deviceFiles >= node.gpus().size());
  }
}
