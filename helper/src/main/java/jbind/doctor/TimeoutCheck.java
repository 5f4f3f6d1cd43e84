package jbind.doctor;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.config.SiteConfig;
import jbind.hwperf.flux.FluxJob;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.slurm.SlurmConf;

/** Compares the time that the hooks allow themselves with the time that the scheduler allows. */
final class TimeoutCheck {
  /** Less than this leaves a busy node no time to start Java and open the counters. */
  private static final int LEAST_SECONDS = 10;

  private static final Pattern FLUX_DURATION = Pattern.compile("([0-9]+\\.?[0-9]*)(ms|s|m|h|d|)");
  private static final Map<String, Double> UNIT_SECONDS =
      Map.of("ms", 0.001, "", 1.0, "s", 1.0, "m", 60.0, "h", 3600.0, "d", 86400.0);

  private TimeoutCheck() {}

  /** {@code conf} is what the hooks read, and {@code running} what the controller says. */
  static void slurm(
      Reporter report, int configured, SlurmConf conf, SlurmSite.ScontrolFields running) {
    for (String hook : new String[] {"Prolog", "Epilog"}) {
      String own = running.get(hook + "Timeout");
      int allowed = SlurmConf.seconds(own.isEmpty() ? running.get("PrologEpilogTimeout") : own);
      compare(report, hook, Math.min(configured, conf.timeout(hook)), allowed);
    }
  }

  static void flux(Reporter report, int configured, JsonObject config) {
    int prolog = fluxSeconds(config, "prolog", FluxJob.PROLOG_SECONDS);
    compare(report, "prolog", Math.min(configured, FluxJob.PROLOG_SECONDS), prolog);
    compare(report, "epilog", configured, fluxSeconds(config, "epilog", Budget.UNLIMITED));
  }

  private static int fluxSeconds(JsonObject config, String hook, int otherwise) {
    JsonElement value = DottedKeys.at(config, "job-manager." + hook + ".timeout");
    if (value.isJsonNull()) {
      return otherwise;
    }
    Matcher duration = FLUX_DURATION.matcher(value.getAsString());
    double seconds =
        duration.matches()
            ? Double.parseDouble(duration.group(1)) * UNIT_SECONDS.get(duration.group(2))
            : 0;
    return seconds == 0 ? Budget.UNLIMITED : (int) seconds;
  }

  private static void compare(Reporter report, String hook, int budget, int allowed) {
    if (budget > allowed) {
      report.error(
          "the %s is killed after %d s, and jbind may wait longer, which drains the node"
              .formatted(hook, allowed),
          "set hwperf.hook_timeout to %d or less in %s".formatted(allowed, SiteConfig.PATH));
    } else if (budget < LEAST_SECONDS) {
      report.warning(
          "the %s has only %d s, so jobs may be refused their counters".formatted(hook, budget),
          "allow " + LEAST_SECONDS + " s or more, and minutes where NVIDIA's driver is reloaded");
    } else if (allowed != Budget.UNLIMITED) {
      report.ok("the %s ends within %d s, and may take %d s".formatted(hook, budget, allowed));
    }
  }
}
