package jbind.topology.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import jbind.base.Limits;
import jbind.topology.Gpu;
import jbind.topology.Gpu.Vendor;
import jbind.topology.GpuLink;
import jbind.topology.Memory;
import jbind.topology.Node;
import jbind.topology.Remark;
import jbind.topology.Remark.Topic;

/** Puts a node together in one way, whether it is live or in a file. */
final class NodeBuilder {
  private final Inventory inventory;
  private final Set<Device> displays;
  private final Nics nics;

  NodeBuilder(Inventory inventory, SystemFiles files) {
    this.inventory = inventory;
    displays = Displays.among(inventory.devices, files);
    nics = new Nics(inventory, files);
  }

  /** The first of the lists that has an accelerator, else the first that has a GPU. */
  List<Gpu> gpus(List<GpuList> byEvidence) {
    List<Gpu> first = List.of();
    for (GpuList list : byEvidence) {
      List<Gpu> gpus = list.build(inventory.online, displays);
      for (Gpu gpu : gpus) {
        if (!gpu.display()) {
          return gpus;
        }
      }
      first = first.isEmpty() ? gpus : first;
    }
    return first;
  }

  GpuList inPciOrder(boolean identified) {
    return ListedGpus.inPciOrder(inventory.devices, displays, identified);
  }

  /** NVSwitches join all GPUs alike, so no plan could gain from the links. */
  boolean hasNvSwitches() {
    boolean found = !nics.switchPorts.isEmpty();
    for (Device device : inventory.devices) {
      found |= device.pciClass().equals("0680") && device.maker().equals("10de");
    }
    return found;
  }

  Node build(BitSet slowCpus, List<Gpu> gpus, List<GpuLink> links, boolean linksUnread) {
    List<Remark> remarks = new ArrayList<>(nics.remarks);
    addOtherVendors(gpus, remarks);
    Memories memories = new Memories(inventory);
    List<Memory> listed = memories.list();
    if (!memories.conflict().isEmpty()) {
      remarks.add(new Remark(Topic.NUMA_CONFLICT, memories.conflict()));
    }
    addOldKernel(remarks);
    return new Node(
        CoreNumbers.of(inventory, slowCpus), listed, gpus, nics.ports, links, linksUnread, remarks);
  }

  private void addOtherVendors(List<Gpu> gpus, List<Remark> remarks) {
    for (Vendor vendor : gpus.isEmpty() ? new Vendor[0] : Vendor.values()) {
      Vendor used = gpus.get(0).vendor();
      List<Device> cards = vendor == used ? List.of() : ListedGpus.cards(inventory.devices, vendor);
      List<String> accelerators = new ArrayList<>();
      for (Device card : cards.subList(0, Math.min(cards.size(), Limits.GPUS))) {
        if (displays.contains(card)) {
          String text = "the " + vendor + " GPU " + name(card) + " is left out: " + Gpu.FOR_DISPLAY;
          remarks.add(new Remark(Topic.UNUSABLE, text));
        } else {
          accelerators.add(name(card));
        }
      }
      if (!accelerators.isEmpty()) {
        String which =
            accelerators.size() == 1
                ? " GPU " + accelerators.get(0) + " is"
                : " GPUs " + String.join(", ", accelerators) + " are";
        String why = " left out: jbind hands out one vendor's GPUs, here " + used + "'s";
        remarks.add(new Remark(Topic.OTHER_VENDOR, "the " + vendor + which + why));
      }
    }
  }

  /** As {@code rsmi0 at 0000:13:00.0}, or as much of that as is known. */
  private static String name(Device card) {
    String name = "";
    for (Element os : card.osDevices) {
      for (String prefix : List.of("nvml", "rsmi", "ze")) {
        name = name.isEmpty() && Names.number(os.get("name"), prefix) >= 0 ? os.get("name") : name;
      }
    }
    return (name + (card.address.isEmpty() ? "" : " at " + card.address)).strip();
  }

  private void addOldKernel(List<Remark> remarks) {
    String[] release = inventory.kernel().replace('-', '.').split("\\.", 3);
    int major = Names.number(release[0], "");
    int minor = release.length > 1 ? Names.number(release[1], "") : -1;
    if (major > 0 && minor >= 0 && (major < 5 || (major == 5 && minor < 15))) {
      String text = "Linux before 5.15 can prefer only one NUMA node, and this is ";
      remarks.add(new Remark(Topic.OLD_KERNEL, text + major + "." + minor));
    }
  }
}
