package jbind.hwperf.policy;

import java.util.List;
import java.util.Map;

/**
 * What the site lets a grant change. docs/configuration.md describes each part.
 *
 * @param likwidLock empty to leave LIKWID alone
 * @param sysctls each file under /proc/sys, with its value during a grant
 * @param seconds the deadline of each outside command
 */
public record Settings(
    int paranoid,
    String likwidLock,
    boolean intelGpu,
    Map<String, String> sysctls,
    Nvidia nvidia,
    Monitoring monitoring,
    Holders holders,
    int seconds) {

  public static final Settings DEFAULTS =
      new Settings(
          0,
          "/var/run/likwid.lock",
          true,
          Map.of(),
          new Nvidia(
              false,
              List.of(
                  "nvidia-persistenced",
                  "nvidia-fabricmanager",
                  "nvidia-imex",
                  "nvidia-mps",
                  "nvidia-dcgm",
                  "dcgm",
                  "dcgm-exporter",
                  "nvidia-dcgm-exporter"),
              ""),
          new Monitoring(List.of(), List.of()),
          Holders.KILL,
          120);

  /** {@code services} are in the order in which they start; {@code afterReload} may be empty. */
  public record Nvidia(boolean enabled, List<String> services, String afterReload) {}

  /** The site's own users of the counters. */
  public record Monitoring(List<String> units, List<Pause> commands) {}

  /** Two shell commands, of which the second undoes the first. */
  public record Pause(String pause, String resume) {}

  /** What a revocation does about processes that still hold a counter. */
  public enum Holders {
    KILL,
    DRAIN
  }
}
