package jbind.render;

import static jbind.base.Amounts.percent;
import static jbind.base.Amounts.seconds;

import java.util.ArrayList;
import java.util.List;
import jbind.account.Account;
import jbind.base.Amounts;
import jbind.base.Text;
import jbind.profile.Efficiency;
import jbind.profile.JobProfile;

/** A job's profile as a few lines. Each launch waits for them, and formats are slow to load. */
public final class ProfileFormats {
  private ProfileFormats() {}

  /** The first line is a heading for the others. */
  public static List<String> lines(JobProfile profile) {
    List<String> lines = new ArrayList<>(List.of(heading(profile)));
    if (profile.account() != null) {
      lines.addAll(AccountLines.of(profile.account()));
    }
    lines.addAll(figures(profile));
    return lines;
  }

  /** The lines that follow the causes. */
  static List<String> figures(JobProfile profile) {
    List<String> lines = new ArrayList<>();
    if (profile.efficiency().isKnown() && profile.size() > 1) {
      lines.add(efficiency(profile));
    }
    lines.add(resources(profile));
    if (profile.lending() != null) {
      lines.add(
          "waiting ranks lent "
              + seconds(profile.lending().lentSeconds())
              + " of core time, and their neighbours borrowed "
              + seconds(profile.lending().borrowedSeconds()));
    }
    if (profile.failedRanks() > 0) {
      lines.add(
          Text.count(profile.failedRanks(), "rank") + " failed, so the work may not be whole");
    }
    if (profile.ranksWithoutStatus() > 0) {
      lines.add(
          "only the launcher knows the status of "
              + Text.count(profile.ranksWithoutStatus(), "rank"));
    }
    return lines;
  }

  static String heading(JobProfile profile) {
    String part = profile.ranks() < profile.size() ? "only " + profile.ranks() + " of " : "";
    Account account = profile.account();
    return "profile of "
        + part
        + Text.count(profile.size(), "rank")
        + " on "
        + Text.count(profile.nodes(), "node")
        + ": "
        + (account == null ? "" : percent(account.useful()) + " of the time was useful work, on ")
        + Text.count(account == null ? profile.cores() : account.cores(), "core")
        + " for "
        + Amounts.duration(profile.elapsedSeconds());
  }

  private static String efficiency(JobProfile profile) {
    Efficiency figures = profile.efficiency();
    return efficiency(
            figures,
            profile.nodes() == 1
                ? ""
                : " ("
                    + percent(figures.loadBalanceWithinNodes())
                    + " within nodes, "
                    + percent(figures.loadBalanceBetweenNodes())
                    + " between)")
        + (profile.timedRanks() < profile.ranks()
            ? ", over " + Text.count(profile.timedRanks(), "rank")
            : "");
  }

  static String efficiency(Efficiency figures, String aboutBalance) {
    return "load balance "
        + percent(figures.loadBalance())
        + aboutBalance
        + ", communication efficiency "
        + percent(figures.communication())
        + ", parallel efficiency "
        + percent(figures.parallel());
  }

  private static String resources(JobProfile profile) {
    Long onNode = profile.account() == null ? null : profile.account().nodeMemoryBytes();
    if (profile.killedRanks() > 0) {
      return "CPU time unknown: "
          + Text.count(profile.killedRanks(), "rank")
          + " ended by SIGKILL from outside"
          + (onNode == null ? "" : "; " + memoryOfNode(profile, onNode));
    }
    return Amounts.duration(profile.cpuSeconds())
        + " of CPU time; "
        + (onNode == null
            ? "the largest process held " + Amounts.bytes((double) profile.memoryBytes())
            : memoryOfNode(profile, onNode));
  }

  private static String memoryOfNode(JobProfile profile, long bytes) {
    return "memory peaked at "
        + Amounts.bytes((double) bytes)
        + (profile.nodes() > 1 ? " on one node" : "");
  }
}
