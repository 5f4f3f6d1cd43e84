package jbind.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.profile.Tally;
import jbind.samples.NodeSamples;
import jbind.samples.RankTimes;

/** Gathers each launch's profile from the folders of its ranks, as its summary would. */
final class LaunchProfiles {
  private final boolean keepFailed;
  private final Map<String, Tally> tallies = new TreeMap<>();

  /** These count only if no node's file has the rank, as in a folder of the second release. */
  private final Map<String, List<RankTimes>> ownTimes = new TreeMap<>();

  LaunchProfiles(boolean keepFailed) {
    this.keepFailed = keepFailed;
  }

  void addNode(String launch, String text) {
    NodeSamples.Lines lines = NodeSamples.read(text);
    List<RankTimes> counted =
        lines.times().stream()
            .filter(rank -> keepFailed || !(rank.failed() || rank.killed()))
            .toList();
    tally(launch).add(counted, counted.size() == lines.times().size() ? lines.node() : null);
  }

  void addRank(String launch, RankTimes times) {
    ownTimes.computeIfAbsent(launch, name -> new ArrayList<>()).add(times);
  }

  private Tally tally(String launch) {
    return tallies.computeIfAbsent(launch, name -> new Tally());
  }

  /** By the launch's name. */
  Map<String, Tally> finish() {
    ownTimes.forEach((launch, ranks) -> ranks.forEach(tally(launch)::add));
    tallies.values().removeIf(Tally::isEmpty);
    return tallies;
  }
}
