package jbind.cli;

import java.util.ArrayList;
import java.util.List;
import jbind.launch.Binding;

/** A plan as a map of the node, for a terminal of 80 columns. */
final class PlanMap {
  private static final int COLUMNS = 80;
  private static final String INDENT = "  ";

  private final StringBuilder text = new StringBuilder();
  private final int cellWidth;

  private PlanMap(int cellWidth) {
    this.cellWidth = cellWidth;
  }

  static String of(Binding binding) {
    Part node = Part.of(binding);
    PlanMap map = new PlanMap(node.widestLabel());
    map.text.append(binding.reasons().get(0)).append('\n');
    for (Part socket : node.parts()) {
      for (Part domain : socket.parts()) {
        map.domain(socket, domain);
      }
      map.devices(socket);
    }
    map.devices(node);
    return map.text + "Cores by rank, [in L3 caches]" + node.key() + "\n";
  }

  private void domain(Part socket, Part domain) {
    text.append(socket.name()).append(", ").append(domain.name()).append('\n');
    List<String> caches = new ArrayList<>();
    List<Part.Device> devices = new ArrayList<>();
    for (Part cache : domain.parts()) {
      caches.addAll(cache(cache.cells()));
      devices.addAll(cache.devices());
    }
    devices.addAll(domain.devices());
    wrap(caches, " ");
    list(devices);
  }

  /** In pieces of eight cores, between which a line may break. */
  private List<String> cache(List<Part.Cell> cells) {
    List<String> pieces = new ArrayList<>();
    for (int first = 0; first < cells.size(); first += 8) {
      int end = Math.min(first + 8, cells.size());
      List<String> labels =
          cells.subList(first, end).stream()
              .map(cell -> " ".repeat(cellWidth - cell.label().length()) + cell.label())
              .toList();
      pieces.add(
          (first == 0 ? "[" : " ") + String.join(" ", labels) + (end == cells.size() ? "]" : ""));
    }
    return pieces;
  }

  private void devices(Part part) {
    if (!part.devices().isEmpty()) {
      text.append(part.name()).append(", as a whole\n");
      list(part.devices());
    }
  }

  private void list(List<Part.Device> devices) {
    wrap(devices.stream().map(device -> device.name() + ": " + device.users()).toList(), "   ");
  }

  private void wrap(List<String> items, String gap) {
    String line = "";
    for (String item : items) {
      if (!line.isEmpty() && line.length() + gap.length() + item.length() > COLUMNS) {
        text.append(line).append('\n');
        line = "";
      }
      line += (line.isEmpty() ? INDENT : gap) + item;
    }
    text.append(line).append(line.isEmpty() ? "" : "\n");
  }
}
