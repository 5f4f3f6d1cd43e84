package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.Text;

/** What a topology of version 1, 2 or 3 lists, sorted by kind. It interprets nothing yet. */
final class Inventory {
  /** The most that Linux can be built for. */
  static final int NUMA_NODES = 1024;

  /** A core's CPUs, and the objects above it. */
  record ListedCore(List<Integer> cpus, Element socket, Element cache) {}

  record Numa(Element object, int index, BitSet cpus) {}

  private record Above(
      Element holder, Element socket, Element l3, Element core, String bridges, Device device) {}

  final BitSet online = new BitSet();
  final List<Numa> numas = new ArrayList<>();
  final List<Device> devices = new ArrayList<>();
  final Element topology;
  private final Map<Element, ListedCore> seats = new LinkedHashMap<>();
  private final BitSet numaIndices = new BitSet();
  private String cpuModel = "";

  Inventory(byte[] xml) {
    topology = Element.parse(xml);
    String version = topology.get("version");
    if (!List.of("", "1", "2", "3").contains(version.split("\\.", -1)[0])) {
      throw new BadInputException("its version is " + Text.quote(version) + ", not 1, 2 or 3");
    }
    visitChildren(topology, new Above(topology, topology, null, null, "", null));
    if (online.isEmpty()) {
      throw new BadInputException("it lists no CPU");
    }
    if (numas.isEmpty()) {
      numas.add(new Numa(topology, 0, (BitSet) online.clone()));
    }
    for (Numa numa : numas) {
      numa.cpus().and(online);
    }
    Collections.sort(devices);
  }

  /** In hwloc's logical order. */
  List<ListedCore> seats() {
    return List.copyOf(seats.values());
  }

  String cpuModel() {
    return cpuModel;
  }

  /** The release of the kernel that the topology was found under; empty if it does not say. */
  String kernel() {
    String release = topology.get("OSRelease");
    for (Element child : topology.children) {
      release = release.isEmpty() ? child.get("OSRelease") : release;
    }
    return release;
  }

  private void visitChildren(Element parent, Above above) {
    for (Element child : parent.children) {
      if (child.tag.equals("object")) {
        visitChildren(child, visit(child, above));
      }
    }
  }

  private Above visit(Element object, Above above) {
    Device device = above.device();
    String bridges = above.bridges();
    if (object.is("PU")) {
      addCpu(object, above);
    } else if (object.is("NUMANode")) {
      addNuma(object, above.holder());
    } else if (object.is("Bridge")) {
      bridges = (bridges + " " + Device.address(object)).strip();
    } else if (object.is("PCIDev") || (object.is("OSDev") && device == null)) {
      device = new Device(object, bridges, above.holder());
      devices.add(device);
    }
    if (object.is("OSDev")) {
      device.osDevices.add(object);
    }
    if (object.has("CPUModel")) {
      cpuModel = object.get("CPUModel");
    }
    boolean l3 = object.is("L3Cache") || (object.is("Cache") && object.amount("depth") == 3);
    return new Above(
        object.has("cpuset") ? object : above.holder(),
        object.is("Package") || object.is("Socket") ? object : above.socket(),
        l3 ? object : above.l3(),
        object.is("Core") ? object : above.core(),
        bridges,
        device);
  }

  private void addCpu(Element pu, Above above) {
    int cpu = pu.osIndex();
    // Only version 1 lists offline CPUs.
    if (pu.has("online_cpuset") && !pu.mask("online_cpuset").get(cpu)) {
      return;
    }
    if (online.get(cpu)) {
      throw new BadInputException("it lists CPU " + cpu + " twice");
    }
    online.set(cpu);
    Element core = above.core() == null ? pu : above.core();
    if (!seats.containsKey(core)) {
      Element cache = above.l3() == null ? above.socket() : above.l3();
      seats.put(core, new ListedCore(new ArrayList<>(), above.socket(), cache));
    }
    seats.get(core).cpus().add(cpu);
  }

  private void addNuma(Element object, Element holder) {
    int index = object.osIndex();
    if (numaIndices.get(index)) {
      throw new BadInputException("it lists NUMA node " + index + " twice");
    }
    if (numas.size() == NUMA_NODES) {
      throw new BadInputException("it has more than " + NUMA_NODES + " NUMA nodes");
    }
    numaIndices.set(index);
    // Version 1 gives MCDRAM no CPUs, and shows by its place which ones it is beside.
    boolean beside = object.subtype().equals("mcdram") || !object.has("cpuset");
    BitSet cpus = object.mask("cpuset");
    numas.add(new Numa(object, index, beside && cpus.isEmpty() ? holder.mask("cpuset") : cpus));
  }
}
