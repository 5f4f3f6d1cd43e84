package jbind.render;

import jbind.base.IdSet;
import jbind.measure.Place;

/** A node as a row of its NUMA domains, with one rank's cores filled in. */
final class PlaceStrip {
  private PlaceStrip() {}

  static String svg(Place place) {
    int cores = place.domains().stream().mapToInt(Integer::intValue).sum();
    // A core is as wide as makes the gaps between domains a hundredth of the node.
    int core = 100;
    int gap = cores;
    IdSet own = place.coreSet();
    StringBuilder shapes = new StringBuilder();
    int first = 0;
    int shift = 0;
    for (int size : place.domains()) {
      shapes.append(box("domain", first * core + shift, size * core));
      for (int start = first; start < first + size; start++) {
        int end = start;
        while (end < first + size && own.contains(end)) {
          end++;
        }
        shapes.append(end > start ? box("own", start * core + shift, (end - start) * core) : "");
        start = end;
      }
      first += size;
      shift += gap;
    }
    return "<svg viewBox=\"0 0 %s 1\" preserveAspectRatio=\"none\" role=\"img\"><title>Cores %s of %s</title>%s</svg>"
        .formatted(cores * core + shift - gap, own, cores, shapes);
  }

  private static String box(String kind, int x, int width) {
    return "<rect class=\"%s\" x=\"%s\" width=\"%s\" height=\"1\"/>".formatted(kind, x, width);
  }
}
