package jbind.render;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.binding.Binding;
import jbind.placement.Rank;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Level;
import jbind.topology.Memory;
import jbind.topology.Nic;
import jbind.topology.Node;

/**
 * The node, a socket, a domain or a cache, with who has what in it: what the map and the picture
 * both show.
 *
 * @param cells the cores of a cache; the other levels have parts instead
 * @param devices those that are local to this part and to no smaller one
 */
record NodePart(
    Level level, String name, List<NodePart> parts, List<Cell> cells, List<LocalDevice> devices) {
  /** A core. {@code held} says whether the job has it. */
  record Cell(Core core, boolean held, IdSet ranks) {
    /** Its rank, or the first of several. */
    String label() {
      return ranks.isEmpty() ? (held ? "." : "-") : ranks.get(0) + (ranks.size() > 1 ? "+" : "");
    }
  }

  record LocalDevice(String name, IdSet local, IdSet ranks) {
    String users() {
      return ranks.isEmpty() ? "unused" : (ranks.size() == 1 ? "rank " : "ranks ") + ranks;
    }
  }

  static NodePart of(Binding binding) {
    Tree tree = new Tree(binding);
    return tree.part(Level.NODE, binding.step().node().cores(), tree.devices());
  }

  List<Cell> allCells() {
    List<Cell> all = new ArrayList<>(cells);
    parts.forEach(part -> all.addAll(part.allCells()));
    return all;
  }

  int widestLabel() {
    return allCells().stream().mapToInt(cell -> cell.label().length()).max().orElseThrow();
  }

  /** A legend for the signs that this map uses. */
  String key() {
    List<String> labels = allCells().stream().map(Cell::label).toList();
    return (labels.contains(".") ? "; '.' is idle" : "")
        + (labels.contains("-") ? "; '-' is not the job's" : "")
        + (labels.stream().anyMatch(label -> label.endsWith("+")) ? "; '+' is shared" : "");
  }

  private static final class Tree {
    private final Node node;
    private final IdSet held;

    /** By CPU number, GPU and NIC. */
    private final Map<Object, List<Integer>> users = new HashMap<>();

    Tree(Binding binding) {
      node = binding.step().node();
      held = binding.step().allocation().cpus();
      for (Rank rank : binding.ranks()) {
        List<Object> things = new ArrayList<>(rank.gpus());
        things.addAll(rank.nics());
        rank.cores().forEach(core -> things.add(core.cpus().get(0)));
        for (Object thing : things) {
          users.computeIfAbsent(thing, unused -> new ArrayList<>()).add(rank.index());
        }
      }
    }

    private IdSet ranks(Object thing) {
      return IdSet.of(users.getOrDefault(thing, List.of()));
    }

    List<LocalDevice> devices() {
      List<LocalDevice> devices = new ArrayList<>();
      for (Gpu gpu : node.gpus()) {
        devices.add(new LocalDevice("GPU " + gpu.index(), gpu.attachment().cpus(), ranks(gpu)));
      }
      List<Nic> usual = node.nics();
      for (Nic nic : node.ports()) {
        if (usual.contains(nic) || users.containsKey(nic)) {
          devices.add(new LocalDevice("NIC " + nic.name(), nic.attachment().cpus(), ranks(nic)));
        }
      }
      return devices;
    }

    NodePart part(Level level, List<Core> cores, List<LocalDevice> devices) {
      if (level == Level.L3) {
        return new NodePart(
            level, "L3", List.of(), cores.stream().map(this::cell).toList(), devices);
      }
      Level inner =
          level == Level.NODE ? Level.SOCKET : level == Level.SOCKET ? Level.NUMA : Level.L3;
      List<NodePart> parts = new ArrayList<>();
      List<LocalDevice> own = new ArrayList<>(devices);
      for (List<Core> part : inner.split(cores)) {
        IdSet cpus = Cores.cpus(part);
        List<LocalDevice> within =
            own.stream().filter(d -> !d.local().isEmpty() && cpus.containsAll(d.local())).toList();
        own.removeAll(within);
        parts.add(part(inner, part, within));
      }
      return new NodePart(level, name(level, cores.get(0)), parts, List.of(), own);
    }

    private Cell cell(Core core) {
      List<IdSet> ranks = new ArrayList<>();
      for (int cpu : core.cpus().toArray()) {
        ranks.add(ranks(cpu));
      }
      return new Cell(core, core.cpus().intersects(held), IdSet.union(ranks));
    }

    /** Domains go by the kernel's numbers for their memory, as in the table. */
    private String name(Level level, Core first) {
      if (level != Level.NUMA) {
        return level == Level.SOCKET ? "Socket " + first.socket() : "Node";
      }
      StringBuilder name = new StringBuilder("NUMA");
      StringBuilder fast = new StringBuilder();
      for (Memory memory : node.memories()) {
        if (memory.cpus().intersects(first.cpus()) && memory.kind() != Memory.Kind.OTHER) {
          boolean beside = memory.kind() == Memory.Kind.HBM;
          (beside ? fast : name).append(beside ? ", HBM " : " ").append(memory.index());
        }
      }
      return name.append(fast).toString();
    }
  }
}
