package jbind.topology;

/**
 * A high-speed network interface.
 *
 * @param name as users see it: {@code mlx5_0}, {@code hsi2}
 * @param device as communication libraries take it: {@code mlx5_0}, {@code cxi2}
 * @param port the first active one, counting from 1
 */
public record Nic(String name, Fabric fabric, String device, int port, Attachment attachment) {
  public enum Fabric {
    /** InfiniBand, and whatever else has a verbs device: RoCE, Omni-Path, EFA. */
    VERBS,
    SLINGSHOT
  }
}
