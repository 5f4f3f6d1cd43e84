package jbind.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.account.Account;
import jbind.account.Cause;
import jbind.account.Hardware;
import jbind.base.Text;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/** A job's profile as JSON. Each launch waits for it, and Gson is slow to load. */
public final class ProfileJson {
  private final StringBuilder members = new StringBuilder();

  private ProfileJson() {}

  public static String of(JobProfile profile) {
    // rank/saving.c knows an earlier run's summary by its first key.
    return new ProfileJson()
        .with("size", profile.size())
        .with("ranks", profile.ranks())
        .with("timed_ranks", profile.timedRanks())
        .with("failed_ranks", profile.failedRanks())
        .with("killed_ranks", profile.killedRanks())
        .with("ranks_without_status", profile.ranksWithoutStatus())
        .with("nodes", profile.nodes())
        .with("elapsed_seconds", profile.elapsedSeconds())
        .with("mpi_elapsed_seconds", profile.mpiElapsedSeconds())
        .with("efficiency", of(profile.efficiency()))
        .with("untimed_because", profile.untimedBecause())
        .with("slowest", of(profile.slowest()))
        .with("cores", profile.cores())
        .with("cores_busy", profile.coresBusy())
        .with("cpu_seconds", profile.cpuSeconds())
        .with("memory_bytes", profile.memoryBytes())
        .with("lending", profile.lending() == null ? null : of(profile.lending()))
        .with("advice", profile.advice())
        .with(profile.account())
        .toString();
  }

  /** One object with the keys that an account adds to a summary. */
  static String of(Account account) {
    return new ProfileJson().with(account).toString();
  }

  private ProfileJson with(Account account) {
    ProfileJson shares = new ProfileJson();
    List<ProfileJson> causes = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    if (account == null) {
      return with("node_memory_bytes", null)
          .with("account", null)
          .with("causes", causes)
          .with("unknown_causes", null);
    }
    for (Map.Entry<String, Double> use : account.shares().entrySet()) {
      shares.with(use.getKey(), use.getValue());
    }
    for (Cause cause : account.causes()) {
      causes.add(
          new ProfileJson()
              .with("name", cause.name())
              .with("share", cause.share())
              .with("evidence", cause.evidence())
              .with("advice", cause.advice()));
    }
    for (String name : account.unknown()) {
      unknown.add('"' + name + '"');
    }
    return with("node_memory_bytes", account.nodeMemoryBytes())
        .with("account", shares)
        .with("causes", causes)
        .with("unknown_causes", unknown)
        .with(account.hardware());
  }

  private ProfileJson with(Hardware hardware) {
    List<ProfileJson> sockets = new ArrayList<>();
    for (Hardware.SocketTraffic socket : hardware.sockets()) {
      sockets.add(
          new ProfileJson()
              .with("host", socket.host())
              .with("socket", socket.socket())
              .with("gigabytes_per_second", socket.gigabytesPerSecond()));
    }
    List<ProfileJson> gpus = new ArrayList<>();
    for (Hardware.GpuUse gpu : hardware.gpus()) {
      gpus.add(
          new ProfileJson()
              .with("host", gpu.host())
              .with("gpu", gpu.gpu())
              .with("ranks", gpu.ranks())
              .with("busy", gpu.busy())
              .with("memory_bytes", gpu.memoryBytes())
              .with("energy_joules", gpu.joules()));
    }
    ProfileJson counters =
        new ProfileJson()
            .with("state", hardware.counters())
            .with("instructions", hardware.instructions())
            .with("cycles", hardware.cycles())
            .with("instructions_per_cycle", hardware.instructionsPerCycle())
            .with("clock_ghz", hardware.clockGhz())
            .with("cache_misses", hardware.cacheMisses());
    return with("counters", counters)
        .with("sockets", sockets)
        .with("gpus", gpus)
        .with("cpu_energy_joules", hardware.cpuJoules())
        .with("energy_joules", hardware.joules());
  }

  private static ProfileJson of(Efficiency figures) {
    return new ProfileJson()
        .with("load_balance", figures.loadBalance())
        .with("communication", figures.communication())
        .with("parallel", figures.parallel())
        .with("load_balance_within_nodes", figures.loadBalanceWithinNodes())
        .with("load_balance_between_nodes", figures.loadBalanceBetweenNodes());
  }

  private static ProfileJson of(JobProfile.Slowest slowest) {
    return new ProfileJson()
        .with("rank", slowest.rank())
        .with("host", slowest.host())
        .with("seconds", slowest.seconds());
  }

  private static ProfileJson of(JobProfile.Lending lending) {
    return new ProfileJson()
        .with("lent_seconds", lending.lentSeconds())
        .with("borrowed_seconds", lending.borrowedSeconds());
  }

  /** The value is a text, a number, another object, a list of JSON, or null. */
  private ProfileJson with(String key, Object value) {
    members.append(members.isEmpty() ? "\"" : ",\"").append(key).append("\":");
    if (value instanceof String text) {
      String escaped = Text.oneLine(text).replace("\\", "\\\\").replace("\"", "\\\"");
      members.append('"').append(escaped).append('"');
    } else if (value instanceof List<?> list) {
      members.append('[').append(Text.commas(list)).append(']');
    } else {
      members.append(value);
    }
    return this;
  }

  @Override
  public String toString() {
    return "{" + members + "}";
  }
}
