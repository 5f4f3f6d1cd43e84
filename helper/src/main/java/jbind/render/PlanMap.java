package jbind.render;

import java.util.ArrayList;
import java.util.List;
import jbind.binding.Binding;

/** A plan as a map of the node, for a terminal of 80 columns. */
public final class PlanMap {
  private static final int COLUMNS = 80;
  private static final String INDENT = "  ";

  private final StringBuilder text = new StringBuilder();
  private final int cellWidth;

  private PlanMap(int cellWidth) {
    this.cellWidth = cellWidth;
  }

  public static String of(Binding binding) {
    NodePart node = NodePart.of(binding);
    PlanMap map = new PlanMap(node.widestLabel());
    map.text.append(binding.reasons().get(0)).append('\n');
    for (NodePart socket : node.parts()) {
      for (NodePart domain : socket.parts()) {
        map.domain(socket, domain);
      }
      map.devices(socket);
    }
    map.devices(node);
    return map.text + "Cores by rank, [in L3 caches]" + node.key() + "\n";
  }

  private void domain(NodePart socket, NodePart domain) {
    text.append(socket.name()).append(", ").append(domain.name()).append('\n');
    List<String> caches = new ArrayList<>();
    List<NodePart.LocalDevice> devices = new ArrayList<>();
    for (NodePart cache : domain.parts()) {
      caches.addAll(cache(cache.cells()));
      devices.addAll(cache.devices());
    }
    devices.addAll(domain.devices());
    wrap(caches, " ");
    list(devices);
  }

  /** A cache is drawn in pieces of eight cores, so that a line can break between them. */
  private List<String> cache(List<NodePart.Cell> cells) {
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

  private void devices(NodePart part) {
    if (!part.devices().isEmpty()) {
      text.append(part.name()).append(", as a whole\n");
      list(part.devices());
    }
  }

  private void list(List<NodePart.LocalDevice> devices) {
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
