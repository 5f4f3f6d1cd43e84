package jbind.render;

import static jbind.base.Amounts.percent;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jbind.account.Account;
import jbind.account.Cause;
import jbind.account.Use;

/** The causes of an account, one line each, and what it leaves open. */
final class AccountLines {
  /** Below this share of useful work a job is not called healthy, even if no cause stands out. */
  private static final double HEALTHY = 0.75;

  private static final double WORTH_NAMING = 0.03;
  private static final double MUCH_UNEXPLAINED = 0.1;

  private AccountLines() {}

  static List<String> of(Account account) {
    List<String> lines = new ArrayList<>();
    for (Cause cause : account.causes()) {
      lines.add(line(cause));
    }
    double unexplained = account.shares().get(Use.UNEXPLAINED.word());
    if (account.unknownBecause() != null) {
      lines.add("not all causes are known: " + account.unknownBecause());
    } else if (lines.isEmpty()) {
      lines.add(verdict(account.shares(), account.keepsGpusBusy()));
    } else if (unexplained >= MUCH_UNEXPLAINED) {
      lines.add(percent(unexplained) + " is unexplained");
    }
    lines.addAll(HardwareLines.of(account));
    return lines;
  }

  static String line(Cause cause) {
    return title(cause) + ": " + cause.evidence() + ". " + cause.advice();
  }

  /** For a job without causes. */
  static String verdict(Map<String, Double> shares, boolean keepsGpusBusy) {
    Double useful = shares.get(Use.USEFUL.word());
    return (useful != null && useful >= HEALTHY) || keepsGpusBusy
        ? "The job looks healthy: no loss is worth acting on."
        : "No one loss is worth acting on: " + smallLosses(shares) + ".";
  }

  static String title(Cause cause) {
    return (cause.share() == null ? "" : percent(cause.share()) + " ") + cause.name();
  }

  private static String smallLosses(Map<String, Double> shares) {
    StringJoiner losses = new StringJoiner(", ");
    for (Map.Entry<String, Double> use : shares.entrySet()) {
      boolean isLoss = use.getValue() != null && !use.getKey().equals(Use.USEFUL.word());
      if (isLoss && use.getValue() >= WORTH_NAMING) {
        losses.add(percent(use.getValue()) + " " + use.getKey());
      }
    }
    return losses.toString();
  }
}
