package jbind.topology.read;

import java.util.ArrayList;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.topology.Nic;
import jbind.topology.Nic.Fabric;
import jbind.topology.Nic.Network;
import jbind.topology.Remark;

/** Lists the NICs that are up, and what each is. On a live node, sysfs adds to what hwloc knows. */
final class Nics {
  private static final List<String> CASSINI = List.of("17db:0501", "1590:0371");

  /** The virtual functions of ConnectX-3, -4, -4 Lx, -5, -5 Ex, -6, and of all later cards. */
  private static final List<String> VIRTUAL =
      List.of(
          "15b3:1004",
          "15b3:1014",
          "15b3:1016",
          "15b3:1018",
          "15b3:101a",
          "15b3:101c",
          "15b3:101e");

  private static final String ETHERNET_CLASS = "0200";
  private static final String PORT_ACTIVE = "4";
  private static final int ETHERNET_ADDRESS_CHARS = 17;

  final List<Nic> ports = new ArrayList<>();
  final List<Remark> remarks = new ArrayList<>();
  final List<Device> switchPorts;
  private final Inventory inventory;
  private final SystemFiles files;
  private final List<Device> physical = new ArrayList<>();
  private int slingshots;

  Nics(Inventory inventory, SystemFiles files) {
    this.inventory = inventory;
    this.files = files;
    switchPorts = SwitchPorts.among(inventory.devices, files);
    for (Device device : inventory.devices) {
      if (!addVerbs(device)) {
        addSlingshot(device);
      }
    }
  }

  /** Returns whether the device has verbs at all, even if its ports are down. */
  private boolean addVerbs(Device device) {
    boolean verbs = false;
    for (Element os : device.osDevices) {
      if (os.has("NodeGUID") || os.has("Port1State")) {
        verbs = true;
        if (Names.isPlain(os.get("name"))) {
          addVerbs(device, os);
        }
      }
    }
    return verbs;
  }

  private void addVerbs(Device device, Element os) {
    String name = os.get("name");
    int port = bestPort(device, os);
    String card = cardOf(device);
    if (card.isEmpty() && physical.size() < Limits.NICS) {
      physical.add(device);
    }
    if (port > 0) {
      add(
          new Nic(
              name,
              Fabric.VERBS,
              name,
              port,
              device.attachment(inventory.online),
              switchPorts.contains(device) ? Network.NVSWITCH : network(device, os, port),
              gigabits(device, os, port),
              card));
    } else if (card.isEmpty() && remarks.size() < Limits.NICS) {
      remarks.add(new Remark(Remark.Topic.UNUSABLE, "NIC " + name + " is left out: it is down"));
    }
  }

  /** The first active port on a cluster fabric, else the first active one; 0 if all are down. */
  private int bestPort(Device device, Element os) {
    int best = os.has("Port1State") ? 0 : 1;
    for (int port = 1; os.has("Port" + port + "State"); port++) {
      if (os.get("Port" + port + "State").equals(PORT_ACTIVE)) {
        if (network(device, os, port) == Network.CLUSTER) {
          return port;
        }
        best = best == 0 ? port : best;
      }
    }
    return best;
  }

  /**
   * A card's PCI class does not tell the mode of its ports. An active InfiniBand port has a LID.
   */
  private Network network(Device device, Element os, int port) {
    String layer = portFile(os, port, "link_layer");
    String lid = os.get("Port" + port + "LID");
    boolean cluster = !device.pciClass().equals(ETHERNET_CLASS);
    if (!layer.isEmpty()) {
      cluster = layer.equals("InfiniBand");
    } else if (!lid.isEmpty() && (cluster || device.pciId().startsWith("15b3"))) {
      // Other makers' Ethernet drivers make a LID up.
      cluster = !Names.madeOf(lid, "0x");
    }
    return cluster ? Network.CLUSTER : Network.ETHERNET;
  }

  /** The rate reads as {@code 400 Gb/sec (4X NDR)} or {@code 2.5 Gb/sec (1X SDR)}. */
  private int gigabits(Device device, Element os, int port) {
    String whole = portFile(os, port, "rate").replace('.', ' ').split(" ", 2)[0];
    int rate = Math.min(Math.max(0, Names.number(whole, "")), Device.MOST_GIGABITS);
    return rate > 0 && device.gigabits > 0
        ? Math.min(rate, device.gigabits)
        : Math.max(rate, device.gigabits);
  }

  private String portFile(Element os, int port, String file) {
    String directory = "sys/class/infiniband/" + os.get("name") + "/ports/" + port;
    return files.read(directory + "/" + file).strip();
  }

  /** A virtual function follows its card in the same slot, and has no PCIe link of its own. */
  private String cardOf(Device device) {
    String named = files.target(SystemFiles.PCI + device.address + "/physfn");
    if (Names.isAddress(named)) {
      return named;
    }
    for (Device card : physical) {
      boolean virtual =
          (VIRTUAL.contains(device.pciId()) && !VIRTUAL.contains(card.pciId()))
              || (device.gigabits == 0 && card.gigabits > 0);
      if (virtual && device.sharesSlotWith(card)) {
        return card.address;
      }
    }
    return "";
  }

  private void addSlingshot(Device device) {
    String name = "";
    int interfaceNumber = -1;
    List<Integer> fromDriver = files.numbered(SystemFiles.PCI + device.address + "/cxi", "cxi");
    int cxi = fromDriver.isEmpty() ? -1 : fromDriver.get(0);
    for (Element os : device.osDevices) {
      String osName = os.get("name");
      int number = Math.max(Names.number(osName, "hsi"), Names.number(osName, "hsn"));
      // Sites give IP over InfiniBand the same names, but its addresses are longer.
      if (number >= 0 && os.get("Address").length() <= ETHERNET_ADDRESS_CHARS) {
        name = osName;
        interfaceNumber = number;
      }
      cxi = cxi >= 0 ? cxi : Names.number(osName, "cxi");
    }
    if (cxi < 0) {
      cxi = interfaceNumber < 0 && CASSINI.contains(device.pciId()) ? slingshots : interfaceNumber;
    }
    if (cxi >= 0) {
      slingshots++;
      add(
          new Nic(
              name.isEmpty() ? "cxi" + cxi : name,
              Fabric.SLINGSHOT,
              "cxi" + cxi,
              1,
              device.attachment(inventory.online),
              Network.CLUSTER,
              device.gigabits,
              ""));
    }
  }

  private void add(Nic nic) {
    if (ports.size() < Limits.NICS) {
      ports.add(nic);
    } else if (nic.card().isEmpty()) {
      makeRoom();
      ports.add(nic);
    }
  }

  /** A host of virtual machines can have hundreds of virtual functions, which no rank needs. */
  private void makeRoom() {
    for (int i = ports.size() - 1; i >= 0; i--) {
      if (!ports.get(i).card().isEmpty()) {
        ports.remove(i);
        return;
      }
    }
    throw new BadInputException("it has more than " + Limits.NICS + " NICs");
  }
}
