package jbind.account;

import static jbind.account.Use.COMMUNICATION;
import static jbind.account.Use.CROWDED;
import static jbind.account.Use.FILES;
import static jbind.account.Use.IDLE;
import static jbind.account.Use.NEIGHBOURS;
import static jbind.account.Use.PAGING;
import static jbind.account.Use.SERIAL;
import static jbind.account.Use.UNUSED;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import jbind.rank.Doubt;
import jbind.samples.Column;
import jbind.samples.GpuSamples;
import jbind.samples.NodeSamples;
import jbind.samples.RankSamples;

/** What the samples cannot tell, so that it is called unknown and not nothing. */
final class Gaps {
  private static final double LEAST_SECONDS = 1;

  /** Their time is unexplained. */
  final Set<Use> unknown = new TreeSet<>();

  /** Null if a user need not be told. */
  String reason;

  boolean isTooShort;
  boolean knowsMemory = true;

  private final Set<String> missing = new TreeSet<>();
  private boolean knowsHeld = true;
  private boolean lacksLibrary;
  private boolean usesUnseenGpu;
  private int size;
  private int timed;
  private int doubts;

  void add(NodeSamples node) {
    missing.addAll(node.missing());
    boolean seesGpus = false;
    for (GpuSamples gpu : node.gpus()) {
      seesGpus |= gpu.series().total(Column.GPU_SEEN) > 0;
    }
    knowsHeld &= node.heldCores() > 0;
    for (RankSamples rank : node.ranks()) {
      size = Math.max(size, rank.times().size());
      timed += rank.times().isTimed() ? 1 : 0;
      doubts |= rank.times().doubts();
      lacksLibrary |= rank.lacksLibrary();
      usesUnseenGpu |= rank.usesGpu() && !seesGpus;
    }
  }

  void judge(double seconds) {
    if (!knowsHeld) {
      unknown.add(UNUSED);
    }
    knowsMemory = !missing.contains("smaps_rollup") && !missing.contains("children");
    needs("vmstat", List.of(PAGING));
    needs("stat", List.of(NEIGHBOURS));
    needs("io", List.of(FILES));
    needs("children", List.of(FILES, SERIAL, CROWDED, NEIGHBOURS, IDLE, PAGING));
    needs("schedstat", List.of(FILES, SERIAL, CROWDED, NEIGHBOURS, IDLE, PAGING));
    if (usesUnseenGpu) {
      unknown.addAll(List.of(SERIAL, IDLE, UNUSED));
      reason = "idle cores may have waited for a GPU, whose use is not seen";
    }
    judgeMpi();
    isTooShort = seconds < LEAST_SECONDS;
    reason = isTooShort && reason == null ? "the run was too short to say more" : reason;
  }

  private void needs(String source, List<Use> uses) {
    if (missing.contains(source)) {
      unknown.addAll(uses);
      reason = "the kernel has no " + source + " in /proc";
    }
  }

  private void judgeMpi() {
    String unseen = Doubt.reasonIn(doubts);
    if (unseen == null && timed == 0 && lacksLibrary && size > 1) {
      unseen = "the program is linked statically or runs in a container";
    }
    if (unseen != null) {
      unknown.add(COMMUNICATION);
      reason = "waits in MPI pass for work, since " + unseen;
    } else if (timed > 0 && timed < size) {
      // The wait may have been for a rank that is not seen.
      unknown.add(COMMUNICATION);
      reason = "the waits of " + (size - timed) + " of the " + size + " ranks are not seen";
    }
  }

  List<String> names() {
    List<String> names = new ArrayList<>();
    for (Use use : Use.ALL) {
      if (unknown.contains(use) || (isTooShort && use.isCause())) {
        names.add(use.word());
      }
    }
    return names;
  }
}
