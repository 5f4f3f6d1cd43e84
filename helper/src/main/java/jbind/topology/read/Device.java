package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import jbind.base.IdSet;
import jbind.topology.Attachment;

/** A PCI function with the OS devices on it, or an OS device that is on none. Sorts by address. */
final class Device implements Comparable<Device> {
  static final int MOST_GIGABITS = 1_000_000;

  final String address;

  /** The speed of its PCIe link; 0 if unknown. */
  final int gigabits;

  final List<Element> osDevices = new ArrayList<>(0);
  private final String type;
  private final String bridges;
  private final Element holder;

  /** {@code holder} is the nearest object above that has CPUs. */
  Device(Element object, String bridges, Element holder) {
    this.address = address(object);
    this.type = object.get("pci_type").toLowerCase(Locale.ROOT);
    this.bridges = bridges;
    this.gigabits = gigabits(object.get("pci_link_speed"));
    this.holder = holder;
  }

  /** For a device that a driver knows and hwloc does not. It counts as equally near to all CPUs. */
  Device(String address) {
    this.address = address;
    this.type = "";
    this.bridges = "";
    this.gigabits = 0;
    this.holder = null;
  }

  /** Empty unless the object has a well-formed one. */
  static String address(Element object) {
    String address = object.get("pci_busid").toLowerCase(Locale.ROOT);
    return Names.isAddress(address) ? address : "";
  }

  /** An address without its function, as {@code 0000:c1:00}. */
  static String slot(long domain, long bus, long device) {
    return hex(domain, 4) + ":" + hex(bus, 2) + ":" + hex(device, 2);
  }

  private static String hex(long value, int width) {
    String digits = Long.toHexString(value);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  /** hwloc gives gigabytes, as {@code 15.753846}, with its locale's decimal mark. */
  private static int gigabits(String gigabytes) {
    try {
      double speed = gigabytes.isEmpty() ? 0 : 8 * Double.parseDouble(gigabytes.replace(',', '.'));
      return (int) Math.max(0, Math.min(Math.round(speed), MOST_GIGABITS));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** As {@code 0302}. The type reads {@code 0302 [10de:1db8] ...}. */
  String pciClass() {
    return type.length() < 16 ? "" : type.substring(0, 4);
  }

  /** Vendor and product, as {@code 10de:1db8}. */
  String pciId() {
    return type.length() < 16 ? "" : type.substring(6, 15);
  }

  String maker() {
    return type.length() < 16 ? "" : type.substring(6, 10);
  }

  /** The subsystem's vendor and product, which tell boards with one chip apart. */
  String boardId() {
    return type.length() < 28 ? "" : type.substring(18, 27);
  }

  /** Whether the two could be functions of one card. Each slot is behind a bridge of its own. */
  boolean sharesSlotWith(Device other) {
    if (address.isEmpty() || !maker().equals(other.maker()) || !bridges.equals(other.bridges)) {
      return false;
    }
    return !bridges.isEmpty() || other.address.startsWith(address.split("\\.", 2)[0] + ".");
  }

  Attachment attachment(BitSet online) {
    BitSet cpus = holder == null ? (BitSet) online.clone() : holder.mask("cpuset");
    cpus.and(online);
    return new Attachment(IdSet.of(cpus), address, bridges);
  }

  @Override
  public int compareTo(Device other) {
    int longer = address.length() - other.address.length();
    return longer != 0 ? longer : address.compareTo(other.address);
  }
}
