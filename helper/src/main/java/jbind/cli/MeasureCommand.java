package jbind.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.measure.MeasuredRank;
import jbind.measure.Measurement;
import jbind.measure.Tool;
import jbind.os.Procfs;
import jbind.protocol.Reply;
import jbind.protocol.Request;
import jbind.rank.Origin;
import jbind.site.Site;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Only prepares. The launcher then becomes a program of measure/, so no JVM stays beside a rank.
 */
@Command(name = "measure", description = "As each rank's command: count its events or its time.")
final class MeasureCommand implements Callable<Integer> {
  @Option(
      names = "--tool",
      paramLabel = "TOOL",
      description = "perf (the default), likwid or profile.")
  Tool tool = Tool.PERF;

  @Option(
      names = {"-e", "--events", "-g", "--group"},
      paramLabel = "EVENTS",
      description = "Events, or a LIKWID group, as the tool takes them.")
  List<String> events = new ArrayList<>();

  @Option(
      names = {"-m", "--marker"},
      description = "Count the regions marked with LIKWID's marker API.")
  boolean marker;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "DIR",
      description = "The folder for all ranks' results.")
  Path output;

  @Parameters(paramLabel = "COMMAND", description = "What to run and measure.")
  List<String> command;

  @Spec
  void endOptionsAtTheCommand(CommandSpec spec) {
    spec.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (command == null) {
      throw new BadInputException(
          "say what to measure, as in: jbind measure --output counts -- ./app");
    }
    if (tool == Tool.LIKWID && events.size() > 1) {
      throw new BadInputException("give LIKWID one group, or one list of events, for each run");
    }
    Procfs procfs = new Procfs(Path.of("/proc"));
    int launcher = procfs.stat((int) ProcessHandle.current().pid()).orElseThrow().parent();
    IdSet cpus = IdSet.parse("the mask", procfs.task(launcher, launcher).orElseThrow().cpus());
    String host = Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
    Origin origin =
        Origin.of(
            System.getenv(),
            System.getenv().getOrDefault("SLURMD_NODENAME", host),
            procfs,
            launcher);
    Measurement measurement = new Measurement(tool, String.join(",", events), marker);
    Site site = new Site(Request.received());
    Measurement.Start start =
        measurement.start(output, new MeasuredRank(origin, cpus, procfs, launcher, site::node));

    Reply reply = site.quietReply().command(start.command(), command.size());
    start.variables().forEach(reply::set);
    reply.send();
    return 0;
  }
}
