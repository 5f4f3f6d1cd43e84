package jbind.account;

import jbind.samples.NodeSamples;

/** What is kept of a node once its samples are read. */
final class NodeTotals {
  final String host;
  final int cores;
  final int heldCores;
  final int quota;
  final long memoryBytes;
  final long paceNs;
  final double seconds;
  final boolean hasMpi;

  /** The CPU time that went to other processes and to the hypervisor, and that a quota withheld. */
  double foreignSeconds;

  double stolenSeconds;
  double throttledSeconds;

  NodeTotals(NodeSamples node, int cores, boolean hasMpi) {
    host = node.host();
    this.cores = cores;
    heldCores = Math.max(cores, node.heldCores());
    quota = node.quota();
    memoryBytes = node.memoryBytes();
    paceNs = node.paceNs();
    seconds = node.seconds();
    this.hasMpi = hasMpi;
  }
}
