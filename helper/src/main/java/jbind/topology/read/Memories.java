package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jbind.base.IdSet;
import jbind.topology.Memory;
import jbind.topology.Memory.Kind;
import jbind.topology.read.Inventory.ListedCore;
import jbind.topology.read.Inventory.Numa;

/** Tells which NUMA nodes are the cores' own memory, which are high-bandwidth, and the rest. */
final class Memories {
  private final Inventory inventory;
  private final Map<Integer, Numa> usable = new TreeMap<>();
  private final Map<String, Double> bandwidths = new HashMap<>();

  private final BitSet conflicting = new BitSet();

  Memories(Inventory inventory) {
    this.inventory = inventory;
    boolean sized = false;
    for (Numa numa : inventory.numas) {
      sized |= numa.object().amount("local_memory") > 0;
    }
    for (Numa numa : inventory.numas) {
      // The kernel refuses a memory policy that names only nodes without memory.
      if (!sized || numa.object().amount("local_memory") > 0) {
        usable.put(numa.index(), numa);
      }
    }
    for (Element attribute : inventory.topology.children) {
      if (attribute.tag.equals("memattr") && attribute.get("name").equals("Bandwidth")) {
        for (Element value : attribute.children) {
          String node = value.get("target_obj_gp_index");
          bandwidths.put(node, Math.max(value.amount("value"), bandwidths.getOrDefault(node, 0.0)));
        }
      }
    }
  }

  /**
   * Every core has a main memory, a neighbour's if its own NUMA node has none. It has several only
   * where NUMA nodes contradict each other.
   */
  List<Memory> list() {
    Map<Integer, BitSet> mains = mains();
    double mainBandwidth = 0;
    for (int index : mains.keySet()) {
      mainBandwidth = Math.max(mainBandwidth, bandwidth(usable.get(index)));
    }
    addRivals(mains, mainBandwidth);
    List<Memory> memories = new ArrayList<>();
    for (Numa numa : usable.values()) {
      BitSet served = mains.get(numa.index());
      if (served != null) {
        boolean hbm = namedHbm(numa) || inventory.cpuModel().contains("MI300A");
        memories.add(new Memory(numa.index(), hbm ? Kind.MAIN_HBM : Kind.MAIN, IdSet.of(served)));
      } else {
        Kind kind = namedHbm(numa) || seemsHbm(numa, mainBandwidth) ? Kind.HBM : Kind.OTHER;
        memories.add(new Memory(numa.index(), kind, IdSet.of(numa.cpus())));
      }
    }
    return memories;
  }

  /** What {@link #list} found wrong with the NUMA nodes, or empty. */
  String conflict() {
    return conflicting.isEmpty()
        ? ""
        : "NUMA nodes "
            + IdSet.of(conflicting)
            + " claim the same CPUs, so jbind cannot tell which memory is local and counts it all"
            + " as local; the firmware's NUMA tables may be wrong";
  }

  /** Firmware can give a CPU to several nodes. Taking just one would leave half the memory idle. */
  private void addRivals(Map<Integer, BitSet> mains, double mainBandwidth) {
    for (int index : new ArrayList<>(mains.keySet())) {
      Numa main = usable.get(index);
      for (Numa other : usable.values()) {
        if (other.index() != index
            && main.cpus().intersects(other.cpus())
            && ordinary(other)
            && !seemsHbm(other, mainBandwidth)
            && contradict(main.cpus(), other.cpus())) {
          conflicting.set(index);
          conflicting.set(other.index());
        }
      }
    }
    for (int index : IdSet.of(conflicting).toArray()) {
      mains.putIfAbsent(index, new BitSet());
      mains.get(index).or(usable.get(index).cpus());
    }
  }

  /** Extra memory rightly shares the CPUs of one socket, or covers several whole nodes. */
  private boolean contradict(BitSet one, BitSet other) {
    if (!one.equals(other)) {
      BitSet both = (BitSet) one.clone();
      both.and(other);
      return !both.equals(one) && !both.equals(other);
    }
    Set<Element> sockets = new HashSet<>();
    for (ListedCore core : inventory.seats()) {
      if (one.get(core.cpus().get(0))) {
        sockets.add(core.socket());
      }
    }
    return sockets.size() > 1;
  }

  /** The CPUs that allocate from each NUMA node by default. */
  private Map<Integer, BitSet> mains() {
    // Nearest first, then ordinary memory before HBM, then the lowest number: Linux numbers
    // the nodes that have CPUs before the others.
    Map<Long, Numa> candidates = new TreeMap<>();
    for (Numa numa : usable.values()) {
      if (ordinary(numa) || namedHbm(numa)) {
        long distance = 2L * numa.cpus().cardinality() + (ordinary(numa) ? 0 : 1);
        candidates.put((distance << Integer.SIZE) + numa.index(), numa);
      }
    }
    List<ListedCore> seats = inventory.seats();
    int[] mainOf = new int[seats.size()];
    for (int i = 0; i < mainOf.length; i++) {
      mainOf[i] = -1;
      for (Numa numa : candidates.values()) {
        if (numa.cpus().get(seats.get(i).cpus().get(0))) {
          mainOf[i] = numa.index();
          break;
        }
      }
    }
    CoreNumbers.borrowFromNeighbours(mainOf, seats);
    Map<Integer, BitSet> mains = new HashMap<>();
    for (int i = 0; i < mainOf.length; i++) {
      int index = mainOf[i] < 0 ? usable.keySet().iterator().next() : mainOf[i];
      mains.putIfAbsent(index, new BitSet());
      for (int cpu : seats.get(i).cpus()) {
        mains.get(index).set(cpu);
      }
    }
    return mains;
  }

  private static boolean ordinary(Numa numa) {
    return List.of("", "dram").contains(numa.object().subtype()) && !numa.object().has("DAXType");
  }

  private static boolean namedHbm(Numa numa) {
    return List.of("hbm", "mcdram").contains(numa.object().subtype());
  }

  /** hwloc leaves a Xeon Max's HBM unnamed, or calls it specific-purpose memory. */
  private boolean seemsHbm(Numa numa, double mainBandwidth) {
    if (!List.of("", "spm").contains(numa.object().subtype()) || numa.cpus().isEmpty()) {
      return false;
    }
    if (mainBandwidth > 0 && bandwidth(numa) > 0) {
      return bandwidth(numa) > 1.5 * mainBandwidth;
    }
    return inventory.cpuModel().contains("Xeon(R) CPU Max");
  }

  private double bandwidth(Numa numa) {
    return bandwidths.getOrDefault(numa.object().get("gp_index"), 0.0);
  }
}
