package jbind.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.input.BadInputException;
import jbind.input.Limits;
import jbind.input.Text;
import jbind.launch.Binding;
import jbind.launch.Step;
import jbind.placement.Options;
import jbind.shim.Request;
import jbind.shim.Site;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "plan", description = "Show what each rank would get, on this or any other node.")
final class PlanCommand implements Callable<Integer> {
  enum Format {
    TABLE,
    JSON
  }

  @Spec CommandSpec spec;
  @Mixin NodeArguments node;
  @Mixin OptionsArgument options;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "N[,N...]",
      description = "Ranks on the node; one plan for each number.")
  String ranks = "";

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default) or json.")
  Format format = Format.TABLE;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (options.printHelp(out)) {
      return 0;
    }
    List<Integer> counts = rankCounts();
    Request request = Request.received();
    Site site = new Site(request);
    Options chosen = options.over(site);
    Step step = node.step(request, site);
    for (int i = 0; i < counts.size(); i++) {
      Binding binding = new Binding(step.withRanks(counts.get(i)), chosen);
      out.print(
          switch (format) {
            case TABLE -> (i == 0 ? "" : "\n") + PlanTable.of(binding);
            case JSON -> PlanJson.of(binding) + "\n";
          });
    }
    out.flush();
    site.reply().send();
    return 0;
  }

  private List<Integer> rankCounts() {
    List<Integer> counts = new ArrayList<>();
    for (String count : ranks.split(",", -1)) {
      if (!count.isBlank()) {
        counts.add(Text.number("--ranks", count, 1, Limits.RANKS));
      }
    }
    if (counts.isEmpty()) {
      throw new BadInputException("say how many ranks to plan for, as in --ranks 8");
    }
    return counts;
  }
}
