package jbind.hours;

import java.util.List;

/** What the report uses of one job's line, after it was checked. */
record ReportedJob(
    String cluster,
    String user,
    String program,
    int cores,
    HeldHours hours,
    List<ListedNode> nodes) {
  record ListedNode(String name, int cores, boolean blamed) {}

  /** Two clusters may give their nodes the same names. */
  String nameOf(ListedNode node) {
    return cluster.isEmpty() ? node.name() : cluster + "/" + node.name();
  }
}
