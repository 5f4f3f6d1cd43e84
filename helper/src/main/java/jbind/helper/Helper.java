package jbind.helper;

import java.io.IOException;
import jbind.base.BadInputException;
import jbind.launcher.exec.ExecLaunch;
import jbind.launcher.flux.FluxLaunch;
import jbind.launcher.slurm.SlurmLaunch;
import jbind.options.GpuMode;
import jbind.options.Option;
import jbind.options.Options;
import jbind.protocol.Reply;
import jbind.protocol.Request;
import jbind.site.Site;

/**
 * Answers a shim's request. Any failure but bad input leaves no reply, and the job runs unbound.
 */
public final class Helper {
  private static final int BAD_INPUT = 2;

  private Helper() {}

  public static void serve() throws IOException {
    answer(Request.received()).send();
  }

  public static Reply answer(Request request) {
    Site site = new Site(request);
    boolean flux = request.get("launcher").startsWith("flux");
    // Flux raises an exception for each node that reports, and bad options are bad on all of them.
    String audience = flux ? "say-first" : "say";
    try {
      MpibindVariables.adopt(request);
      Options options = site.options(request.commandLine(), implied(request));
      audience = "say";
      return site.withManner(answer(request, site, options));
    } catch (BadInputException e) {
      return new Reply().add(audience, e.getMessage()).exit(BAD_INPUT);
    }
  }

  private static Reply answer(Request request, Site site, Options options) {
    String launcher = request.get("launcher");
    if (options.wantsHelp()) {
      Reply reply = new Reply();
      for (String line : Option.help()) {
        reply.say(line);
      }
      return reply.exit(0);
    }
    if (options.isOff() && !launcher.equals("flux-brokers") && !launcher.equals("slurm-job")) {
      return site.off().profileIfAsked(options);
    }
    return switch (launcher) {
      case "check" -> new Reply();
      case "flux-dry-run" -> FluxLaunch.isDryRun(options);
      case "slurm" -> new SlurmLaunch(request, site, options).answer().profileIfAsked(options);
      case "flux" -> FluxLaunch.answer(request, site, options).profileIfAsked(options);
      case "flux-brokers" -> FluxLaunch.handDown(request).profileIfAsked(options);
      case "slurm-job" -> SlurmLaunch.script(request, site, options);
      case "exec", "srun", "torchrun" ->
          ExecLaunch.answer(request, site, options).profileIfAsked(options);
      default -> throw new IllegalArgumentException("unknown launcher " + launcher);
    };
  }

  /** Whoever runs jbind-exec wants binding, whatever the site's default for its plugin. */
  private static Options implied(Request request) {
    return switch (request.get("launcher")) {
      case "exec", "srun" -> Options.ON;
      case "torchrun" -> Options.ON.withGpuMode(GpuMode.BY_RANK);
      default -> Options.NONE;
    };
  }
}
