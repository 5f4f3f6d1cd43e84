package jbind.topology;

/**
 * What a rank can be given: a whole GPU, an AMD partition or an Intel tile.
 *
 * @param index the vendor's node-wide number, or its place in PCI order where none is known
 * @param card for a tile, the number of the card that it is part of; otherwise the index
 * @param tile its number on the card, or {@link #NO_TILE}
 * @param uuid as the vendor's variable takes it ({@code GPU-...}); empty unless known and unique
 * @param deviceFile the file that a device cgroup guards; empty if unknown
 * @param identified false on a live node whose driver did not give the index, which is then a guess
 */
public record Gpu(
    int index,
    Vendor vendor,
    int card,
    int tile,
    String uuid,
    String deviceFile,
    boolean identified,
    Attachment attachment) {
  public static final int NO_TILE = -1;

  public enum Vendor {
    NVIDIA,
    AMD,
    INTEL
  }
}
