package jbind.topology.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jbind.base.IdSet;
import jbind.topology.Node;

/** Writes small hwloc topologies. Attributes are quoted with apostrophes. */
final class Xml {
  private Xml() {}

  static String topology(String machine, String... after) {
    return "<?xml version='1.0'?>\n<!DOCTYPE topology SYSTEM 'hwloc2.dtd'>\n<topology version='2.0'>\n"
        + machine
        + String.join("", after)
        + "</topology>\n";
  }

  static Node read(String machine, String... after) {
    return Topologies.xml(topology(machine, after).getBytes(UTF_8), "test.xml");
  }

  /** Two sockets of two CPUs, with devices on each. */
  static String twoSockets(String first, String second) {
    return part(
        "Machine",
        "0-3",
        part("Package", "0-1", numa(0, "0-1", ""), core("0"), core("1"), first),
        part("Package", "2-3", numa(1, "2-3", ""), core("2"), core("3"), second));
  }

  static String object(String type, String attributes, String... inside) {
    return "<object type='%s' %s>%s</object>\n"
        .formatted(type, attributes, String.join("", inside));
  }

  static String part(String type, String cpus, String... inside) {
    return object(type, cpuset(cpus), inside);
  }

  static String core(String cpus) {
    return part("Core", cpus, pus(cpus));
  }

  static String pus(String cpus) {
    StringBuilder pus = new StringBuilder();
    for (int cpu : set(cpus).toArray()) {
      pus.append(object("PU", "os_index='" + cpu + "' " + cpuset("" + cpu)));
    }
    return pus.toString();
  }

  static String numa(int index, String cpus, String subtype, String... inside) {
    String attributes = "os_index='%d' gp_index='%d' local_memory='4096' ".formatted(index, index);
    String named = subtype.isEmpty() ? "" : " subtype='" + subtype + "'";
    return object("NUMANode", attributes + cpuset(cpus) + named, inside);
  }

  static String pci(String bus, String type, String... inside) {
    String address = bus.length() == 2 ? "0000:" + bus + ":00.0" : bus;
    return object(
        "PCIDev", "pci_busid='%s' pci_type='%s [0000:0000] 00'".formatted(address, type), inside);
  }

  static String os(String name, String... inside) {
    return object("OSDev", "name='" + name + "'", inside);
  }

  static String info(String name, String value) {
    return "<info name='%s' value='%s'/>".formatted(name, value);
  }

  static String cpuset(String cpus) {
    IdSet set = set(cpus);
    int[] words = new int[set.isEmpty() ? 1 : set.get(set.size() - 1) / 32 + 1];
    for (int cpu : set.toArray()) {
      words[cpu / 32] |= 1 << (cpu % 32);
    }
    List<String> mask = new ArrayList<>();
    for (int i = words.length - 1; i >= 0; i--) {
      mask.add(words[i] == 0 && i > 0 ? "" : "0x%08x".formatted(words[i]));
    }
    return "cpuset='" + String.join(",", mask) + "'";
  }

  static IdSet set(String list) {
    return IdSet.parse("test", list);
  }

  /** One fact about each item, separated by spaces. */
  static <T> String each(List<T> items, Function<T, Object> fact) {
    return String.join(" ", items.stream().map(fact).map(String::valueOf).toList());
  }
}
