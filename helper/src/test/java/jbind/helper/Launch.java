package jbind.helper;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jbind.protocol.Request;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.Snapshot;
import jbind.topology.read.Topologies;

/** The helper's reply to a request, on a node that this machine need not be. */
record Launch(List<String> reply) {
  static Launch on(String example, String... records) {
    return on(Topologies.named(example), "", records);
  }

  static Launch on(Node node, String siteDefaults, String... records) {
    List<String> request =
        new ArrayList<>(List.of("launcher=exec", "ranks=1", "cpus=" + node.cpus()));
    request.add("snapshot=" + siteDefaults + "\n\n" + Snapshot.write(node));
    request.addAll(List.of(records));
    List<String> reply = Helper.answer(Request.of(request)).records();
    assertTrue(
        reply.stream()
            .dropWhile(line -> !line.equals("rank=0"))
            .noneMatch(line -> line.startsWith("say")),
        "The client would not print all of these lines");
    return new Launch(reply);
  }

  /** For a lone task whose user asks for a shape. */
  static Launch shaped(String example, String... records) {
    List<String> all = new ArrayList<>(List.of("options=on"));
    all.addAll(List.of(records));
    return on(example, all.toArray(String[]::new));
  }

  /** The example as a driver would describe it, with device files numbered against PCI order. */
  static Node live(String example, boolean identified) {
    Node node = Topologies.named(example);
    List<Gpu> gpus = new ArrayList<>();
    for (Gpu gpu : node.gpus()) {
      String file = identified ? "/dev/nvidia" + (7 - gpu.index()) : "";
      gpus.add(
          new Gpu(
              gpu.index(),
              gpu.vendor(),
              gpu.card(),
              gpu.tile(),
              "GPU-" + gpu.index() + "abc",
              file,
              identified,
              gpu.attachment()));
    }
    return new Node(node.cores(), node.memories(), gpus, node.nics());
  }

  /** The values of the records with this key, apart by spaces. */
  String all(String key) {
    return String.join(
        " ",
        reply.stream()
            .filter(record -> record.startsWith(key + "="))
            .map(record -> record.substring(key.length() + 1))
            .toList());
  }

  /** Its value in each rank that gets it. */
  String variable(String name) {
    int first = Math.max(0, reply.indexOf("rank=0"));
    String common = new Launch(reply.subList(0, first)).all("set=" + name);
    int ranks = all("rank").split(" ", -1).length;
    return common.isEmpty()
        ? all("set=" + name)
        : String.join(" ", Collections.nCopies(ranks, common));
  }
}
