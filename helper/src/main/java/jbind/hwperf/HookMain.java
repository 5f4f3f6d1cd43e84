package jbind.hwperf;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.config.SiteConfig;
import jbind.hwperf.flux.FluxJob;
import jbind.hwperf.grant.Hooks;
import jbind.hwperf.policy.HwperfKeys;
import jbind.hwperf.policy.Job;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.slurm.SlurmJob;
import jbind.hwperf.switches.Failures;
import jbind.hwperf.switches.Host;
import jbind.os.Ownership;

/**
 * Where root's Java starts for {@code jbind hwperf prolog}, {@code epilog} and {@code revoke}. It
 * can reach only the code that docs/hwperf-security.md lists, which a test holds.
 */
public final class HookMain {
  private static final int FAILURE = 1;
  private static final int BAD_INPUT = 2;

  private HookMain() {}

  /** Takes the action as its only argument. */
  public static void main(String[] args) {
    try {
      run(args[0], new PrintWriter(System.out, true, StandardCharsets.UTF_8));
    } catch (IOException | RuntimeException e) {
      System.err.println("jbind: " + Text.oneLine(Failures.cause(e)));
      System.exit(e instanceof BadInputException ? BAD_INPUT : FAILURE);
    }
  }

  public static void run(String action, PrintWriter out) throws IOException {
    Hooks hooks = new Hooks(host(), HookMain::settings, out);
    switch (action) {
      case "prolog" -> hooks.prolog(job());
      case "epilog" -> hooks.epilog(job().id());
      case "revoke" -> revoke(hooks);
      default -> throw new BadInputException("there is no hook " + Text.quote(action));
    }
  }

  private static void revoke(Hooks hooks) throws IOException {
    if (Ownership.self() != 0) {
      throw new BadInputException("only root can revoke; 'jbind hwperf status' works for anyone");
    }
    hooks.revoke();
  }

  public static Host host() {
    return new Host(Path.of("/"));
  }

  /** A Flux that Slurm started passes Slurm's variables on, but never the other way round. */
  public static Job job() {
    Map<String, String> variables = System.getenv();
    return variables.getOrDefault("FLUX_JOB_ID", "").isEmpty()
        ? new SlurmJob(host(), variables)
        : new FluxJob(host(), variables);
  }

  public static Settings settings() {
    return HwperfKeys.read(SiteConfig.load(SiteConfig.PATH));
  }
}
