package jbind.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.samples.JobLine;
import jbind.samples.NodeSamples;
import jbind.samples.RankSamples;

/**
 * What a job's record keeps of a launch beside its profile: where it ran, when, and how it ended.
 */
public final class LaunchFacts {
  private static final int MOST_PLACES = 1024;

  public record Placed(int rank, String host, String cpus, IdSet gpus) {}

  /** Null if no node has told of its job. */
  public JobLine job;

  /** Of the first ranks that were read. */
  public final List<Placed> plan = new ArrayList<>();

  public final Map<String, Integer> coresByHost = new HashMap<>();
  public String busiest = "";
  public long startedNs = Long.MAX_VALUE;
  public double seconds;
  public int threads;

  /** That of a rank that failed, as waitpid gives it. */
  public int status;

  public boolean hasEnded = true;
  public boolean wasToldToEnd;
  public boolean ranOutOfMemory;

  private long mostCpuNs = -1;

  void add(JobLine line, NodeSamples node) {
    job = job == null ? line : job;
    ranOutOfMemory |= line.oomKills() > 0;
    startedNs = Math.min(startedNs, node.startedNs());
    seconds = Math.max(seconds, node.seconds());
    List<IdSet> cores = new ArrayList<>();
    for (RankSamples rank : node.ranks()) {
      cores.add(rank.times().coreSet());
      if (plan.size() < MOST_PLACES) {
        plan.add(new Placed(rank.times().rank(), node.host(), rank.facts().cpus(), rank.gpus()));
      }
      if (rank.times().cpuNs() > mostCpuNs) {
        mostCpuNs = rank.times().cpuNs();
        busiest = rank.facts().busiest();
      }
      threads += Math.max(1, rank.threads());
      status = status == 0 ? rank.facts().status() : status;
      hasEnded &= rank.facts().hasEnded();
      wasToldToEnd |= rank.facts().wasToldToEnd();
    }
    coresByHost.put(node.host(), IdSet.union(cores).size());
  }
}
