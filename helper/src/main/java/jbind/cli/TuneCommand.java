package jbind.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.binding.Step;
import jbind.options.Options;
import jbind.protocol.Request;
import jbind.protocol.Survey;
import jbind.render.TuneHtml;
import jbind.render.TuneJson;
import jbind.render.TuneSvg;
import jbind.render.TuneTable;
import jbind.site.Site;
import jbind.tune.Candidate;
import jbind.tune.CandidateSettings;
import jbind.tune.Candidates;
import jbind.tune.CommandTemplate;
import jbind.tune.Durations;
import jbind.tune.Gain;
import jbind.tune.Interruption;
import jbind.tune.NodeSurvey;
import jbind.tune.Objective;
import jbind.tune.OutputCheck;
import jbind.tune.ResultsFolder;
import jbind.tune.Search;
import jbind.tune.Subject;
import jbind.tune.TimeLimits;
import jbind.tune.TrialFolder;
import jbind.tune.TrialRunner;
import jbind.tune.TuneFindings;
import jbind.tune.TuneProgress;
import jbind.tune.Tuning;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "tune",
    description = "Try a command with several ranks, threads and options, and rank them.",
    sortOptions = false,
    footer = "%nExample: jbind tune --budget 20m -- srun --ntasks-per-node {ranks} ./app")
final class TuneCommand implements Callable<Integer> {
  enum TuneFormat {
    TABLE,
    JSON,
    SVG,
    HTML
  }

  private static final int MOST_ROUNDS = 100;

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "End within this time, such as 90s, 20m or 1:30:00.")
  String budget;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stop a trial as hung after this time. Default: ten times the slowest so far.")
  String timeout;

  @Option(
      names = "--maximize",
      paramLabel = "PATTERN",
      description = "Seek the highest number after this regular expression, or in its first group.")
  String maximize;

  @Option(
      names = "--minimize",
      paramLabel = "PATTERN",
      description = "Seek the lowest. Default: the lowest elapsed time.")
  String minimize;

  @Option(names = "--energy", description = "Seek the least energy. It needs hwperf.")
  boolean energy;

  @Option(
      names = "--check",
      paramLabel = "PATTERN",
      description = "A shape can win only if these lines of its output agree with the baselines'.")
  String check;

  @Option(
      names = "--tolerance",
      paramLabel = "SHARE",
      description = "Checked numbers agree within this share, such as 0.1%%. Default 1e-6.")
  String tolerance;

  @Option(
      names = "--absolute-tolerance",
      paramLabel = "NUMBER",
      description = "They also agree within this difference. Default 0.")
  String absoluteTolerance;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Repeat the leaders at most this often. Default 5.")
  String rounds = "5";

  @Option(names = "--all", description = "Try every shape, and not just the promising ones.")
  boolean all;

  @Option(names = "--list", description = "List the shapes, and run no trial.")
  boolean list;

  @Option(
      names = "--results",
      paramLabel = "DIR",
      description = "Save the trials here, and go on from them. Default: a folder in jbind-tune/.")
  Path results;

  @Option(names = "--fresh", description = "Replace the trials of an earlier run.")
  boolean fresh;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), json, svg or html.")
  TuneFormat format = TuneFormat.TABLE;

  @Mixin TuneShapeArguments shapes;
  @Mixin TuneFileArguments files;
  @Mixin NodeArguments node;

  @Parameters(
      paramLabel = "COMMAND",
      description = "The launcher and the program. {ranks} and {threads} are filled in.")
  List<String> words;

  private CommandSpec spec;

  @Spec
  void endOptionsAtTheCommand(CommandSpec spec) {
    this.spec = spec;
    spec.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (shapes.options.printHelp(out)) {
      return 0;
    }
    checkUsage();
    shapes.profile |= energy;
    CommandTemplate command = CommandTemplate.ofLastArguments(words.size());
    Objective objective = objective();
    Optional<OutputCheck> outputCheck = outputCheck();
    long mostLogBytes = files.mostLogBytes();
    int mostRounds = Text.number("--rounds", rounds, Gain.LEAST_ROUNDS, MOST_ROUNDS);
    TimeLimits time =
        new TimeLimits(Durations.parse("--budget", budget), Durations.parse("--timeout", timeout));
    Request request = Request.received();
    boolean surveys = node.topology == null && node.cpus == null && node.gpus == null;
    CandidateSettings settings =
        shapes.settings(request.inherited().get("JBIND"), command, surveys);
    TuneProgress progress = TuneProgress.onTerminal(spec.commandLine().getErr());
    warnOfTheQueue();

    try (Interruption interruption = new Interruption();
        TrialFolder trialFolder =
            list && !surveys
                ? new TrialFolder.InPlace(Path.of("."))
                : files.open(results, interruption, this::warn)) {
      TrialRunner runner = new TrialRunner(interruption, trialFolder, mostLogBytes);
      if (surveys) {
        progress.surveying();
      }
      Survey survey =
          surveys
              ? new NodeSurvey(command, runner, settings.baseline(), time).survey(this::warn)
              : described(request, settings);
      List<Candidate> candidates = Candidates.of(survey, command, settings);
      warnOfIdleLending(settings, candidates);
      if (list) {
        print(format == TuneFormat.JSON ? TuneJson.of(candidates) : TuneTable.of(candidates));
        return 0;
      }
      Subject subject = Subject.of(command, objective, outputCheck, survey);
      Search search = new Search(candidates, objective, time, mostRounds, all);
      Path folder = results == null ? subject.defaultFolder() : results;
      try (ResultsFolder saved = ResultsFolder.open(folder, subject, fresh)) {
        return report(new Tuning(subject, search, time, runner, saved).run(progress));
      }
    }
  }

  private void checkUsage() {
    if (words == null) {
      throw new BadInputException(
          "say what to tune, as in: jbind tune -- srun --ntasks-per-node {ranks} ./app");
    }
    if (maximize != null && minimize != null) {
      throw new BadInputException("give either --maximize or --minimize");
    }
    if (energy && (maximize != null || minimize != null)) {
      throw new BadInputException(
          "--energy is the figure itself; leave out --maximize and --minimize");
    }
    if (list && format != TuneFormat.TABLE && format != TuneFormat.JSON) {
      throw new BadInputException("--list has no trials to draw; its formats are table and json");
    }
  }

  private Optional<OutputCheck> outputCheck() {
    if (check == null && (tolerance != null || absoluteTolerance != null)) {
      throw new BadInputException(
          "a tolerance needs --check PATTERN, which picks the lines to compare");
    }
    return Optional.ofNullable(check)
        .map(
            pattern ->
                OutputCheck.of(
                    pattern,
                    requireNonNullElse(tolerance, "1e-6"),
                    requireNonNullElse(absoluteTolerance, "0")));
  }

  private void warnOfIdleLending(CandidateSettings settings, List<Candidate> candidates) {
    if (settings.extras().stream().anyMatch(Options::lends)
        && candidates.stream().noneMatch(each -> each.extra().lends())) {
      warn(
          "lend is not tried, because no shape has threads for lent cores. It needs two ranks, and either"
              + " more threads than cores, as from --try lend,threads:8, or OMP_DYNAMIC=true and a"
              + " command without {threads}");
    }
  }

  private Objective objective() {
    if (energy) {
      return Objective.ENERGY;
    }
    if (maximize != null) {
      return Objective.of("--maximize", maximize, true);
    }
    return minimize == null ? Objective.ELAPSED : Objective.of("--minimize", minimize, false);
  }

  private void warnOfTheQueue() {
    if (!list && words.get(0).matches("(.*/)?srun") && System.getenv("SLURM_JOB_ID") == null) {
      warn(
          "each trial will queue as a job of its own, and its wait counts as its time; run jbind tune"
              + " inside salloc or sbatch");
    }
  }

  private void warn(String text) {
    spec.commandLine().getErr().println("jbind: warning: " + Text.oneLine(text));
  }

  /** The node as the arguments describe it, in place of what the launcher would say. */
  private Survey described(Request request, CandidateSettings settings) {
    Site site = new Site(request);
    Step step = node.step(request, site);
    return new Survey(
        settings.ranks().isEmpty() ? step : step.withRanks(settings.ranks().get(0)),
        site.options(settings.baseline().toString(), Options.ON),
        Options.NONE);
  }

  private int report(TuneFindings findings) throws IOException {
    print(
        switch (format) {
          case TABLE -> TuneTable.of(findings);
          case JSON -> TuneJson.of(findings);
          case SVG -> TuneSvg.of(findings);
          case HTML -> TuneHtml.of(findings);
        });
    if (findings.best().isEmpty() && findings.end() != TuneFindings.End.INTERRUPTED) {
      throw new IOException(
          (findings.end() == TuneFindings.End.BUDGET
                  ? "no trial succeeded within the budget"
                  : "no shape ran without a failure")
              + "; the output is in "
              + findings.folder());
    }
    return 0;
  }

  private void print(String text) throws IOException {
    spec.commandLine().getOut().print(text);
    spec.commandLine().getOut().flush();
    if (System.out.checkError()) {
      throw new IOException("cannot write to standard output");
    }
  }
}
