package jbind.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import jbind.base.IdSet;
import jbind.binding.Binding;
import jbind.binding.Step;
import jbind.gpu.VisibleGpus;
import jbind.options.Options;
import jbind.placement.Allocation;
import jbind.placement.Rank;
import jbind.topology.Attachment;
import jbind.topology.Core;
import jbind.topology.Nic;
import jbind.topology.Node;
import jbind.topology.read.Topologies;
import jbind.variables.Inherited;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class PicturesTest {
  private static Binding plan(Node node, int ranks, IdSet cpus) {
    Inherited none = new Inherited(Map.of());
    List<VisibleGpus> gpus = List.of(VisibleGpus.among(node.gpus(), node.gpus(), none));
    IdSet mems = Allocation.whole(node).mems();
    return new Binding(new Step(node, ranks, cpus, mems, gpus, none, List.of()), Options.NONE);
  }

  private static Element svg(Binding binding) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(PlanSvg.of(binding))))
        .getDocumentElement();
  }

  private static List<String> hints(Element svg) {
    NodeList titles = svg.getElementsByTagName("title");
    List<String> hints = new ArrayList<>();
    for (int i = 0; i < titles.getLength(); i++) {
      hints.add(titles.item(i).getTextContent());
    }
    return hints;
  }

  @Test
  void everyCoreAndDeviceIsShownOnceWithItsRanksAndFitsTheWidth() throws Exception {
    List<String> names = new ArrayList<>(Topologies.examples());
    names.addAll(List.of("core:2 pu:1", "package:2 numa:4 l3:4 core:8 pu:2", "core:256 pu:1"));
    for (String name : names) {
      Node node = Topologies.named(name);
      for (int ranks : List.of(1, 2, 12, 300)) {
        Binding binding = plan(node, ranks, node.cpus());
        Element svg = svg(binding);
        List<String> hints = hints(svg);
        assertEquals(node.cores().size() + node.gpus().size() + node.nics().size(), hints.size());
        for (Core core : node.cores()) {
          List<Integer> users =
              binding.ranks().stream()
                  .filter(rank -> rank.cpus().intersects(core.cpus()))
                  .map(Rank::index)
                  .toList();
          String hint =
              "CPUs " + core.cpus() + (users.isEmpty() ? "" : ": rank " + IdSet.of(users));
          assertTrue(hints.contains(hint), name + ": " + hint);
        }
        assertTrue(Integer.parseInt(svg.getAttribute("width")) <= 1180, name);
        assertTrue(PlanMap.of(binding).lines().allMatch(line -> line.length() <= 80), name);
      }
    }
  }

  @Test
  void nameStaysTextAndDeviceWithoutCpusBelongsToTheNode() throws Exception {
    Node plain = Topologies.named("core:4 pu:1");
    Nic nic = new Nic("<a>&", Nic.Fabric.VERBS, "a", 1, new Attachment(IdSet.EMPTY, "", ""));
    Node node = new Node(plain.cores(), plain.memories(), List.of(), List.of(nic));
    Binding binding = plan(node, 3, IdSet.of(1, 2));
    assertTrue(hints(svg(binding)).contains("NIC <a>&: ranks 0-2"));
    assertEquals(
        List.of(
            "Socket 0, NUMA 0",
            "  [ - 0+  2  -]",
            "Node, as a whole",
            "  NIC <a>&: ranks 0-2",
            "Cores by rank, [in L3 caches]; '-' is not the job's; '+' is shared"),
        PlanMap.of(binding).lines().skip(1).toList());
  }
}
