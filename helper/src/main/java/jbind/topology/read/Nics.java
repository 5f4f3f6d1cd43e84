package jbind.topology.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.topology.Attachment;
import jbind.topology.Nic;
import jbind.topology.Nic.Fabric;

/** Finds the NICs that a parallel job would use. */
final class Nics {
  private static final List<String> CASSINI = List.of("17db:0501", "1590:0371");
  private static final String ETHERNET_CLASS = "0200";
  private static final String PORT_ACTIVE = "4";
  private static final int ETHERNET_ADDRESS_CHARS = 17;

  private final Inventory inventory;
  private final List<Nic> fabric = new ArrayList<>();
  private final List<Nic> ethernet = new ArrayList<>();

  private Nics(Inventory inventory) {
    this.inventory = inventory;
  }

  /** {@code cxiByAddress} has the Slingshot driver's own names, where they are known. */
  static List<Nic> of(Inventory inventory, Map<String, String> cxiByAddress) {
    Nics nics = new Nics(inventory);
    for (Device device : inventory.devices) {
      if (!nics.addVerbs(device)) {
        nics.addSlingshot(device, cxiByAddress.getOrDefault(device.address, ""));
      }
    }
    // Beside a real fabric, Ethernet ports that can do RDMA are for management and storage.
    return nics.fabric.isEmpty() ? nics.ethernet : nics.fabric;
  }

  /** Returns whether the device has verbs at all, even if its ports are down. */
  private boolean addVerbs(Device device) {
    boolean verbs = false;
    for (Element os : device.osDevices) {
      if (os.has("NodeGUID") || os.has("Port1State")) {
        verbs = true;
        int port = activePort(os);
        String name = os.get("name");
        if (port > 0 && Names.isPlain(name)) {
          Nic nic = new Nic(name, Fabric.VERBS, name, port, device.attachment(inventory.online));
          add(device.pciClass().equals(ETHERNET_CLASS) ? ethernet : fabric, nic);
        }
      }
    }
    return verbs;
  }

  /** 0 if all are down. */
  private static int activePort(Element os) {
    for (int port = 1; os.has("Port" + port + "State"); port++) {
      if (os.get("Port" + port + "State").equals(PORT_ACTIVE)) {
        return port;
      }
    }
    return os.has("Port1State") ? 0 : 1;
  }

  private void addSlingshot(Device device, String driverName) {
    String name = "";
    int interfaceNumber = -1;
    int cxi = Names.number(driverName, "cxi");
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
      cxi =
          interfaceNumber < 0 && CASSINI.contains(device.pciId()) ? fabric.size() : interfaceNumber;
    }
    if (cxi >= 0) {
      Attachment attachment = device.attachment(inventory.online);
      name = name.isEmpty() ? "cxi" + cxi : name;
      add(fabric, new Nic(name, Fabric.SLINGSHOT, "cxi" + cxi, 1, attachment));
    }
  }

  private static void add(List<Nic> nics, Nic nic) {
    if (nics.size() == Limits.NICS) {
      throw new BadInputException("it has more than " + Limits.NICS + " NICs");
    }
    nics.add(nic);
  }
}
