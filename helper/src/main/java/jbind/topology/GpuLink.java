package jbind.topology;

/**
 * A direct path from one GPU to another, by their indices: NVLink, XGMI or Xe Link.
 *
 * @param strength above 0, and comparable only with the node's other links
 */
public record GpuLink(int from, int to, int strength) {}
