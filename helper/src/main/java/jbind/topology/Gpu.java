package jbind.topology;

import java.util.ArrayList;
import java.util.List;

/**
 * What a rank can be given: a whole GPU, an AMD partition or an Intel tile.
 *
 * @param index the vendor's node-wide number, or its place in PCI order where none is known
 * @param card for a tile, the number of the card that it is part of; otherwise the index
 * @param tile its number on the card, or {@link #NO_TILE}
 * @param uuid as the vendor's variable takes it ({@code GPU-...}); empty unless known and unique
 * @param deviceFile the file that a device cgroup guards; empty if unknown
 * @param identified false on a live node whose driver did not give the index, which is then a guess
 * @param display whether it is there to drive a screen, beside better GPUs
 */
public record Gpu(
    int index,
    Vendor vendor,
    int card,
    int tile,
    String uuid,
    String deviceFile,
    boolean identified,
    Attachment attachment,
    boolean display) {
  public static final int NO_TILE = -1;

  /** Why a display GPU gets no rank. */
  public static final String FOR_DISPLAY = "it is a display card or a processor's own graphics";

  public enum Vendor {
    NVIDIA,
    AMD,
    INTEL
  }

  /** An accelerator. */
  public Gpu(
      int index,
      Vendor vendor,
      int card,
      int tile,
      String uuid,
      String deviceFile,
      boolean identified,
      Attachment attachment) {
    this(index, vendor, card, tile, uuid, deviceFile, identified, attachment, false);
  }

  /** The GPUs to use where nobody has chosen: the accelerators, if there are any. */
  public static List<Gpu> withoutDisplays(List<Gpu> gpus) {
    List<Gpu> accelerators = new ArrayList<>();
    for (Gpu gpu : gpus) {
      if (!gpu.display) {
        accelerators.add(gpu);
      }
    }
    return accelerators.isEmpty() ? gpus : accelerators;
  }
}
