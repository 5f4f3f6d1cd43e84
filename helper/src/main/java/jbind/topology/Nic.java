package jbind.topology;

/**
 * A network interface that can do RDMA and is up. {@link NicChoice} says which ones ranks get.
 *
 * @param name as users see it: {@code mlx5_0}, {@code hsi2}
 * @param device as communication libraries take it: {@code mlx5_0}, {@code cxi2}
 * @param port the active one to use, counting from 1
 * @param gigabits the lower of its port's and its PCIe link's speeds; 0 if neither is known
 * @param card for a virtual function, the PCI address of its card; otherwise empty
 */
public record Nic(
    String name,
    Fabric fabric,
    String device,
    int port,
    Attachment attachment,
    Network network,
    int gigabits,
    String card) {
  public enum Fabric {
    /** InfiniBand, and whatever else has a verbs device: RoCE, Omni-Path, EFA. */
    VERBS,
    SLINGSHOT
  }

  /** What is at the other end. */
  public enum Network {
    /** InfiniBand, Omni-Path or Slingshot, which sites buy for parallel jobs. */
    CLUSTER,
    /** RoCE, iWARP or EFA, which may as well be for storage or logins. */
    ETHERNET,
    /** Only the node's own NVSwitches. */
    NVSWITCH
  }

  /** A card on the cluster's network, of unknown speed. */
  public Nic(String name, Fabric fabric, String device, int port, Attachment attachment) {
    this(name, fabric, device, port, attachment, Network.CLUSTER, 0, "");
  }
}
