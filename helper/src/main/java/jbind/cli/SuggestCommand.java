package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.input.BadInputException;
import jbind.launch.Step;
import jbind.placement.Fit;
import jbind.shim.Request;
import jbind.shim.Site;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "suggest", description = "List the rank and thread counts that fit a node.")
final class SuggestCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin NodeArguments node;
  @Mixin OptionsArgument options;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (options.printHelp(out)) {
      return 0;
    }
    Request request = Request.received();
    Site site = new Site(request);
    Step step = node.step(request, site);
    List<Fit> fits = Fit.all(step.node(), step.allocation(), options.over(site));
    if (fits.isEmpty()) {
      throw new BadInputException(
          "no number of ranks fits without waste; change threads:N or reserve, or leave them out");
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RANKS", "THREADS", "GPUS", "WITHIN", "SPARE CORES"));
    for (Fit fit : fits) {
      rows.add(
          List.of(
              "" + fit.ranks(), "" + fit.threads(), gpus(fit), within(fit), "" + fit.spareCores()));
    }
    out.print(Columns.align(rows));
    out.flush();
    site.reply().send();
    return 0;
  }

  private static String gpus(Fit fit) {
    if (fit.gpus() == 0) {
      return "-";
    }
    return fit.gpus() >= fit.ranks()
        ? "" + fit.gpus() / fit.ranks()
        : "1/" + fit.ranks() / fit.gpus();
  }

  private static String within(Fit fit) {
    return switch (fit.within()) {
      case L3 -> "L3";
      case NUMA -> "NUMA domain";
      case SOCKET -> "socket";
      case NODE -> "node";
    };
  }
}
