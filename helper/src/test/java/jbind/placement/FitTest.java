package jbind.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jbind.options.Options;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import org.junit.jupiter.api.Test;

class FitTest {
  /** As ranks x threads + spare cores. */
  private static String fits(String topology, String options) {
    Node node = Topologies.named(topology);
    List<Fit> fits = Fit.all(node, Allocation.whole(node), Options.parse(options));
    return String.join(
        " ",
        fits.stream()
            .map(
                f ->
                    f.ranks()
                        + "x"
                        + f.threads()
                        + (f.spareCores() > 0 ? "+" + f.spareCores() : ""))
            .toList());
  }

  @Test
  void ranksShareDomainsEvenly() {
    assertEquals("1x12 2x6 4x3 6x2 12x1", fits("numa:2 core:6 pu:1", ""));
  }

  @Test
  void ranksShareGpusEvenlyAndOneForEachIsAlwaysListed() {
    assertEquals("1x104 2x52 4x26 12x8+8", fits("intel-max", ""));
    assertEquals("1x104 2x52 4x26 8x13 26x4 52x2 104x1", fits("intel-max", "gpu:off"));
  }

  @Test
  void optionsCount() {
    assertEquals("1x56 2x28 4x14 8x7 56x1", fits("mi250x", "reserve:1/l3"));
    assertEquals("2x4 4x2", fits("numa:2 core:2 pu:2", "smt:2,greedy:0"));
    assertEquals("4x4", fits("core:16 pu:1", "threads:4"));
    assertEquals("", fits("core:16 pu:1", "threads:99"));
  }
}
