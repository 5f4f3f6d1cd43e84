package jbind.doctor;

import jbind.options.Options;
import jbind.placement.NodeFindings;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.Remark;

/** Says which of a node's devices ranks do not get, and what is wrong with its NUMA nodes. */
final class DeviceChecks {
  private DeviceChecks() {}

  static void report(Node node, Reporter report) {
    for (String line : NodeFindings.leftOut(node, Gpu.withoutDisplays(node.gpus()), Options.NONE)) {
      report.note(line);
    }
    for (Remark remark : node.remarks()) {
      if (remark.topic() == Remark.Topic.OTHER_VENDOR) {
        report.note(remark.text());
      } else if (remark.topic() == Remark.Topic.NUMA_CONFLICT) {
        report.warning(remark.text(), "see what lstopo says, and update the firmware");
      }
    }
  }
}
