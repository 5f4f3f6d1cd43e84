package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import jbind.base.IdSet;
import jbind.topology.Attachment;

/** A PCI function with the OS devices on it, or an OS device that is on none. Sorts by address. */
final class Device implements Comparable<Device> {
  final String address;
  final List<Element> osDevices = new ArrayList<>(0);
  private final String type;
  private final String rootPort;
  private final Element holder;

  /** {@code holder} is the nearest object above that has CPUs. */
  Device(Element object, String rootPort, Element holder) {
    this.address = address(object);
    this.type = object.get("pci_type").toLowerCase(Locale.ROOT);
    this.rootPort = rootPort;
    this.holder = holder;
  }

  /** For a device that a driver knows and hwloc does not. It counts as equally near to all CPUs. */
  Device(String address) {
    this.address = address;
    this.type = "";
    this.rootPort = "";
    this.holder = null;
  }

  /** Empty unless the object has a well-formed one. */
  static String address(Element object) {
    String address = object.get("pci_busid").toLowerCase(Locale.ROOT);
    return address.length() <= 16 && Names.madeOf(address, Names.HEX + ":.") ? address : "";
  }

  /** As {@code 0302}. The type reads {@code 0302 [10de:1db8] ...}. */
  String pciClass() {
    return type.length() < 16 ? "" : type.substring(0, 4);
  }

  /** Vendor and product, as {@code 10de:1db8}. */
  String pciId() {
    return type.length() < 16 ? "" : type.substring(6, 15);
  }

  Attachment attachment(BitSet online) {
    BitSet cpus = holder == null ? (BitSet) online.clone() : holder.mask("cpuset");
    cpus.and(online);
    return new Attachment(IdSet.of(cpus), address, rootPort);
  }

  @Override
  public int compareTo(Device other) {
    int longer = address.length() - other.address.length();
    return longer != 0 ? longer : address.compareTo(other.address);
  }
}
