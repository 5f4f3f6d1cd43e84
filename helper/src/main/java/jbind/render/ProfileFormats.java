package jbind.render;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.base.Text;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/** A job's profile as a few lines, or as JSON. */
public final class ProfileFormats {
  private ProfileFormats() {}

  public static JsonObject json(JobProfile profile) {
    return SampleFormats.JSON.toJsonTree(profile).getAsJsonObject();
  }

  /** The first line is a heading for the others. */
  public static List<String> lines(JobProfile profile) {
    List<String> lines = new ArrayList<>(List.of(heading(profile), efficiency(profile)));
    if (profile.efficiency().isKnown() && profile.untimedBecause() != null) {
      lines.add(
          "those figures cover %s; in the others, %s"
              .formatted(Text.count(profile.timedRanks(), "rank"), profile.untimedBecause()));
    }
    if (profile.size() > 1) {
      lines.add(slowest(profile));
    }
    lines.add(resources(profile));
    if (profile.lending() != null) {
      lines.add(
          "waiting ranks lent %s of core time, and their neighbours borrowed %s"
              .formatted(
                  seconds(profile.lending().lentSeconds()),
                  seconds(profile.lending().borrowedSeconds())));
    }
    if (profile.failedRanks() > 0) {
      lines.add(
          Text.count(profile.failedRanks(), "rank") + " failed, so the work may not be whole");
    }
    if (profile.advice() != null) {
      lines.add(profile.advice());
    }
    return lines;
  }

  private static String heading(JobProfile profile) {
    String part = profile.ranks() < profile.size() ? "only " + profile.ranks() + " of " : "";
    return "profile of %s on %s: %s elapsed"
        .formatted(
            part + Text.count(profile.size(), "rank"),
            Text.count(profile.nodes(), "node"),
            seconds(profile.elapsedSeconds()));
  }

  private static String efficiency(JobProfile profile) {
    Efficiency figures = profile.efficiency();
    if (!figures.isKnown()) {
      return "efficiency unknown: "
          + (profile.untimedBecause() == null
              ? "only one rank was timed"
              : profile.untimedBecause());
    }
    return efficiency(
        figures,
        profile.nodes() == 1
            ? ""
            : " (%s within nodes, %s between)"
                .formatted(
                    percent(figures.loadBalanceWithinNodes()),
                    percent(figures.loadBalanceBetweenNodes())));
  }

  static String efficiency(Efficiency figures, String aboutBalance) {
    return "load balance %s, communication efficiency %s, parallel efficiency %s"
        .formatted(
            percent(figures.loadBalance()) + aboutBalance,
            percent(figures.communication()),
            percent(figures.parallel()));
  }

  private static String slowest(JobProfile profile) {
    JobProfile.Slowest slowest = profile.slowest();
    String time =
        profile.timedRanks() == 0
            ? ""
            : " useful, of " + seconds(profile.mpiElapsedSeconds()) + " from MPI_Init on";
    return "slowest is rank %s on %s: %s%s"
        .formatted(slowest.rank(), Text.oneLine(slowest.host()), seconds(slowest.seconds()), time);
  }

  private static String resources(JobProfile profile) {
    return "%s %s busy%s, %s of CPU time; the largest process held %s MiB"
        .formatted(
            Text.count(profile.cores(), "core"),
            percent(profile.coresBusy()),
            profile.timedRanks() > 0 ? " (spinning in MPI too)" : "",
            seconds(profile.cpuSeconds()),
            Math.max(1, Math.round(profile.memoryBytes() / (double) (1 << 20))));
  }

  static String percent(Double share) {
    return share == null ? "unknown" : Math.round(100 * share) + "%";
  }

  static String seconds(double seconds) {
    int decimals = seconds < 0.1 ? 3 : seconds < 10 ? 2 : seconds < 100 ? 1 : 0;
    return String.format(Locale.ROOT, "%." + decimals + "f s", seconds);
  }
}
