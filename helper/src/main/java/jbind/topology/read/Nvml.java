package jbind.topology.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.topology.Gpu;
import jbind.topology.GpuLink;
import jbind.topology.Node;

/** Asks NVIDIA's library which GPUs NVLink joins. No file of the driver's says so. */
public final class Nvml implements Callable<List<GpuLink>> {
  private static final String LIBRARY = "libnvidia-ml.so.1";
  private static final int SUCCESS = 0;
  private static final int INVALID_ARGUMENT = 2;
  private static final int NOT_SUPPORTED = 3;
  private static final int NO_PERMISSION = 4;
  private static final int NOT_FOUND = 6;
  private static final int ENABLED = 1;

  /** More than any GPU has. The library refuses the numbers past its own limit. */
  private static final int MOST_LINKS = 64;

  // nvmlPciInfo_t is 16 bytes of text, 5 ints and 32 bytes of text, here counted in ints.
  private static final int PCI_INFO = 17;
  private static final int DOMAIN = 4;
  private static final int BUS = 5;
  private static final int DEVICE = 6;

  private static List<GpuLink> linksHere;

  private final String file;
  private final List<Gpu> gpus;
  private NativeLibrary library;

  private Nvml(String file, List<Gpu> gpus) {
    this.file = file;
    this.gpus = gpus;
  }

  /** The node with its links. The library is asked once at most, and only about a live node. */
  public static synchronized Node withLinks(Node node) {
    if (!node.linksUnread()) {
      return node;
    }
    if (linksHere == null) {
      linksHere = links(LIBRARY, node.gpus());
    }
    return node.withLinks(linksHere);
  }

  /** None if the library is missing, fails or is slow. */
  static List<GpuLink> links(String file, List<Gpu> gpus) {
    return Patience.ask(new Nvml(file, gpus), List.of());
  }

  @Override
  public List<GpuLink> call() {
    library = Hwloc.library(file);
    require(invoke("nvmlInit_v2"));
    try {
      List<GpuLink> links = new ArrayList<>();
      for (Gpu gpu : gpus) {
        long[] handle = new long[1];
        byte[] address = (gpu.attachment().address() + "\0").getBytes(US_ASCII);
        int status = invoke("nvmlDeviceGetHandleByPciBusId_v2", address, handle);
        // A device cgroup hides other jobs' GPUs.
        if (status != NO_PERMISSION && status != NOT_FOUND) {
          require(status);
          addLinks(gpu, new Pointer(handle[0]), links);
        }
      }
      return links;
    } finally {
      invoke("nvmlShutdown");
    }
  }

  private void addLinks(Gpu gpu, Pointer handle, List<GpuLink> links) {
    int[] lanes = new int[gpus.size()];
    for (int link = 0; link < MOST_LINKS; link++) {
      String remote = remoteAddress(handle, link);
      for (int i = 0; i < lanes.length; i++) {
        lanes[i] += gpus.get(i).attachment().address().equals(remote) ? 1 : 0;
      }
    }
    for (int i = 0; i < lanes.length; i++) {
      if (lanes[i] > 0) {
        links.add(new GpuLink(gpu.index(), gpus.get(i).index(), lanes[i]));
      }
    }
  }

  /** Null unless the link exists, is up, and ends on the PCI bus. */
  private String remoteAddress(Pointer handle, int link) {
    int[] state = new int[1];
    int[] pci = new int[PCI_INFO];
    boolean known =
        answers(invoke("nvmlDeviceGetNvLinkState", handle, link, state))
            && state[0] == ENABLED
            && answers(invoke("nvmlDeviceGetNvLinkRemotePciInfo_v2", handle, link, pci));
    return known ? Device.slot(pci[DOMAIN], pci[BUS], pci[DEVICE]) + ".0" : null;
  }

  private static boolean answers(int status) {
    if (status == INVALID_ARGUMENT || status == NOT_SUPPORTED) {
      return false;
    }
    require(status);
    return true;
  }

  private static void require(int status) {
    if (status != SUCCESS) {
      throw new IllegalStateException("NVML failed with status " + status);
    }
  }

  private int invoke(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments);
  }
}
