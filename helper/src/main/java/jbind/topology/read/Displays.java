package jbind.topology.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jbind.topology.Gpu.Vendor;

/** Tells the GPUs that are there to drive a screen from the accelerators beside them. */
final class Displays {
  private static final String VGA_CLASS = "0300";
  private static final String HEADLESS_CLASS = "0302";

  /** Words in the names of NVIDIA's smallest cards. */
  private static final List<String> SMALL_MODELS =
      List.of("Display NVS GT K420 K620 P400 P600 P620 P1000 T400 T600 T1000 A400".split(" "));

  private Displays() {}

  /** Empty where the node has no better GPU. */
  static Set<Device> among(List<Device> devices, SystemFiles files) {
    Set<Device> displays = new HashSet<>();
    List<Device> vga = new ArrayList<>();
    List<Device> headless = new ArrayList<>();
    for (Vendor vendor : Vendor.values()) {
      for (Device card : ListedGpus.cards(devices, vendor)) {
        if (isIntegrated(card) || (vendor == Vendor.NVIDIA && isSmall(card, files))) {
          displays.add(card);
        } else {
          (card.pciClass().equals(VGA_CLASS) ? vga : headless).add(card);
        }
      }
    }
    if (vga.size() == 1 && isOddOneOut(vga.get(0), headless)) {
      displays.add(vga.get(0));
    }
    return vga.isEmpty() && headless.isEmpty() ? Set.of() : displays;
  }

  /** AMD numbers the graphics of its Zen processors from 0x1100, and its cards from 0x6600. */
  private static boolean isIntegrated(Device card) {
    return card.pciId().startsWith("1002:1");
  }

  private static boolean isSmall(Device card, SystemFiles files) {
    if (card.pciClass().equals(HEADLESS_CLASS)) {
      return false;
    }
    String model =
        files.pairs(Drivers.NVIDIA + card.address + "/information", ':').getOrDefault("Model", "");
    for (Element os : card.osDevices) {
      model += " " + os.get("GPUModel");
    }
    for (String word : model.split(" ", -1)) {
      if (SMALL_MODELS.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The only card with a screen output is for the screen, unless it is an accelerator in another
   * mode, or is paired with just one of another make.
   */
  private static boolean isOddOneOut(Device card, List<Device> headless) {
    boolean sameMake = false;
    for (Device other : headless) {
      if (other.pciId().equals(card.pciId()) || other.pciId().isEmpty()) {
        return false;
      }
      sameMake |= other.maker().equals(card.maker());
    }
    return sameMake || headless.size() > 1;
  }
}
