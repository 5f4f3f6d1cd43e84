package jbind.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.account.Account;
import jbind.account.Cause;
import jbind.account.Hardware;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/** A job's profile as JSON. */
public final class ProfileJson {
  private ProfileJson() {}

  public static String of(JobProfile profile) {
    return object(profile).toString();
  }

  static JsonText object(JobProfile profile) {
    // rank/saving.c knows an earlier run's summary by its first key.
    JsonText json =
        new JsonText()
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
            .with("advice", profile.advice());
    return with(json, profile.account());
  }

  /** One object with the keys that an account adds to a summary. */
  static String of(Account account) {
    return with(new JsonText(), account).toString();
  }

  private static JsonText with(JsonText json, Account account) {
    JsonText shares = new JsonText();
    List<JsonText> causes = new ArrayList<>();
    if (account == null) {
      return json.with("node_memory_bytes", null)
          .with("account", null)
          .with("causes", causes)
          .with("unknown_causes", null);
    }
    for (Map.Entry<String, Double> use : account.shares().entrySet()) {
      shares.with(use.getKey(), use.getValue());
    }
    for (Cause cause : account.causes()) {
      causes.add(
          new JsonText()
              .with("name", cause.name())
              .with("share", cause.share())
              .with("evidence", cause.evidence())
              .with("advice", cause.advice()));
    }
    json.with("node_memory_bytes", account.nodeMemoryBytes())
        .with("account", shares)
        .with("causes", causes)
        .with("unknown_causes", account.unknown())
        .with("blamed_nodes", account.blamed());
    return with(json, account.hardware());
  }

  private static JsonText with(JsonText json, Hardware hardware) {
    List<JsonText> sockets = new ArrayList<>();
    for (Hardware.SocketTraffic socket : hardware.sockets()) {
      sockets.add(
          new JsonText()
              .with("host", socket.host())
              .with("socket", socket.socket())
              .with("gigabytes_per_second", socket.gigabytesPerSecond()));
    }
    List<JsonText> gpus = new ArrayList<>();
    for (Hardware.GpuUse gpu : hardware.gpus()) {
      gpus.add(
          new JsonText()
              .with("host", gpu.host())
              .with("gpu", gpu.gpu())
              .with("ranks", gpu.ranks())
              .with("busy", gpu.busy())
              .with("memory_bytes", gpu.memoryBytes())
              .with("energy_joules", gpu.joules()));
    }
    JsonText counters =
        new JsonText()
            .with("state", hardware.counters())
            .with("instructions", hardware.instructions())
            .with("cycles", hardware.cycles())
            .with("instructions_per_cycle", hardware.instructionsPerCycle())
            .with("clock_ghz", hardware.clockGhz())
            .with("cache_misses", hardware.cacheMisses());
    return json.with("counters", counters)
        .with("sockets", sockets)
        .with("gpus", gpus)
        .with("cpu_energy_joules", hardware.cpuJoules())
        .with("energy_joules", hardware.joules());
  }

  private static JsonText of(Efficiency figures) {
    return new JsonText()
        .with("load_balance", figures.loadBalance())
        .with("communication", figures.communication())
        .with("parallel", figures.parallel())
        .with("load_balance_within_nodes", figures.loadBalanceWithinNodes())
        .with("load_balance_between_nodes", figures.loadBalanceBetweenNodes());
  }

  private static JsonText of(JobProfile.Slowest slowest) {
    return new JsonText()
        .with("rank", slowest.rank())
        .with("host", slowest.host())
        .with("seconds", slowest.seconds());
  }

  private static JsonText of(JobProfile.Lending lending) {
    return new JsonText()
        .with("lent_seconds", lending.lentSeconds())
        .with("borrowed_seconds", lending.borrowedSeconds());
  }
}
