package jbind.topology.read;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Finds the ConnectX functions by which an HGX B200 or B300 manages its NVSwitches. They look like
 * InfiniBand cards with active ports.
 */
final class SwitchPorts implements Callable<List<Device>> {
  private static final String CONNECTX_7 = "15b3:1021";
  private static final String BOARD = "15b3:0087";

  /** Their link has two lanes, where a card's has sixteen. */
  private static final int NARROW_GIGABITS = 40;

  private final SystemFiles files;
  private final List<Device> doubtful = new ArrayList<>();

  private SwitchPorts(SystemFiles files) {
    this.files = files;
  }

  static List<Device> among(List<Device> devices, SystemFiles files) {
    boolean nvidia = false;
    for (Device device : devices) {
      nvidia |= device.pciId().startsWith("10de");
    }
    SwitchPorts vpd = new SwitchPorts(files);
    List<Device> found = new ArrayList<>();
    for (Device device : nvidia ? devices : List.<Device>of()) {
      if (device.pciClass().equals("0207") && device.pciId().startsWith("15b3")) {
        if (looksLikeOne(device)) {
          found.add(device);
        } else if (files.canRead(vpdOf(device))) {
          vpd.doubtful.add(device);
        }
      }
    }
    // Only root may read VPD, so a user's launch never waits for it.
    if (!vpd.doubtful.isEmpty()) {
      found.addAll(Patience.ask(vpd, List.of()));
    }
    return found;
  }

  private static boolean looksLikeOne(Device device) {
    boolean narrow = device.gigabits > 0 && device.gigabits <= NARROW_GIGABITS;
    return device.pciId().equals(CONNECTX_7) && (narrow || device.boardId().equals(BOARD));
  }

  private static String vpdOf(Device device) {
    return SystemFiles.PCI + device.address + "/vpd";
  }

  @Override
  public List<Device> call() {
    List<Device> marked = new ArrayList<>();
    for (Device device : doubtful) {
      if (files.read(vpdOf(device)).contains("SW_MNG")) {
        marked.add(device);
      }
    }
    return marked;
  }
}
