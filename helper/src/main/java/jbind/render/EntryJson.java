package jbind.render;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import jbind.account.LaneText;
import jbind.account.Timeline;
import jbind.job.Entry;
import jbind.job.JobFacts;
import jbind.job.RecordFolder.Room;
import jbind.profile.JobProfile;
import jbind.profile.LaunchFacts;

/** A launch as the line of its job's record that {@link Entry} reads. */
public final class EntryJson {
  private static final int MOST_LANES = 16;
  private static final int MOST_HOSTS = 48;

  private EntryJson() {}

  public static String of(
      JobFacts job, LaunchFacts launch, JobProfile profile, Timeline timeline, Room room) {
    List<JsonText> hosts = new ArrayList<>();
    for (Map.Entry<String, Integer> host : launch.coresByHost.entrySet()) {
      if (hosts.size() < MOST_HOSTS || profile.account().blamed().contains(host.getKey())) {
        hosts.add(new JsonText().with("host", host.getKey()).with("cores", host.getValue()));
      }
    }
    List<JsonText> ranks = new ArrayList<>();
    List<JsonText> tracks = new ArrayList<>();
    if (room == Room.FOR_DETAILS) {
      for (LaunchFacts.Placed rank : launch.plan) {
        ranks.add(
            new JsonText()
                .with("rank", rank.rank())
                .with("host", rank.host())
                .with("cpus", rank.cpus())
                .with("gpus", rank.gpus().toString()));
      }
      addTracks(tracks, "rank", timeline.lanes());
      addTracks(tracks, "GPU", timeline.gpuLanes());
    }
    return start(job, launch.job.launch(), launch.startedNs / 1e9)
        .with("command", launch.job.command())
        .with("busiest", launch.busiest)
        .with("seconds", launch.seconds)
        .with("cores", profile.account().cores())
        .with("threads", launch.threads)
        .with("status", launch.status)
        .with("has_ended", launch.hasEnded)
        .with("was_told_to_end", launch.wasToldToEnd)
        .with("ran_out_of_memory", launch.ranOutOfMemory)
        .with("is_quiet", launch.job.isQuiet())
        .with("is_last", room == Room.FOR_ONE_MORE)
        .with("memory_limit_bytes", launch.job.memoryLimitBytes())
        .with("hosts", hosts)
        .with("ranks", ranks)
        .with("timeline", tracks)
        .with(
            "summary",
            ProfileJson.object(profile)
                .with("unknown_because", profile.account().unknownBecause())
                .with("notes", HardwareLines.of(profile.account())))
        .toString();
  }

  /** {@code now} is in seconds since 1970. */
  public static String ofAllocationsEnd(JobFacts job, double now) {
    return start(job, Entry.ALLOCATION, now)
        .with("command", "")
        .with("busiest", "")
        .with("has_ended", true)
        .with("hosts", List.of())
        .with("ranks", List.of())
        .with("timeline", List.of())
        .toString();
  }

  private static JsonText start(JobFacts job, String name, double started) {
    JsonText facts =
        new JsonText()
            .with("scheduler", job.scheduler())
            .with("cluster", job.cluster())
            .with("id", job.id())
            .with("number", job.number())
            .with("restarts", job.restarts())
            .with("name", job.name())
            .with("partition", job.partition())
            .with("nodes", job.nodes())
            .with("cores", job.cores())
            .with("cpus_per_core", job.cpusPerCore())
            .with("gpus", job.gpus())
            .with("memory_bytes", job.memoryBytes())
            .with("started", job.started())
            .with("limit_seconds", job.limitSeconds())
            .with("is_covered", job.isCovered())
            .with("lost_node", job.lostNode());
    return new JsonText()
        .with("jbind_record", Entry.VERSION)
        .with("job", facts)
        .with("name", name)
        .with("started", started);
  }

  /** Of each group of lanes, it keeps the one that waited least. */
  private static void addTracks(List<JsonText> tracks, String kind, Collection<Timeline.Lane> all) {
    List<Timeline.Lane> lanes = new ArrayList<>(all);
    int group = (lanes.size() + MOST_LANES - 1) / MOST_LANES;
    for (int first = 0; first < lanes.size(); first += group) {
      Timeline.Lane kept = lanes.get(first);
      for (Timeline.Lane lane : lanes.subList(first, Math.min(lanes.size(), first + group))) {
        kept = lane.activeSeconds() > kept.activeSeconds() ? lane : kept;
      }
      tracks.add(
          new JsonText()
              .with("kind", kind)
              .with("number", kept.rank())
              .with("host", kept.host())
              .with("intervals", LaneText.of(kept.intervals())));
    }
  }
}
