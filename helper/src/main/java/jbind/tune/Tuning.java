package jbind.tune;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.tune.Search.Order;
import jbind.tune.Trial.Outcome;

/** Runs the trials that a search asks for, and saves each as it ends. */
public record Tuning(
    Subject subject, Search search, Allowance time, TrialRunner runner, ResultsFolder results) {
  private static final String SUMMARY = "JBIND_PROFILE_SUMMARY";

  public Verdict run(TuneProgress progress) throws IOException {
    List<Trial> trials = new ArrayList<>(results.trials());
    trials.removeIf(trial -> !search.isCandidate(trial));
    progress.begin(subject, search.candidateCount(), trials.size(), results.path());
    boolean cutShort = false;
    for (Optional<Order> order = search.next(trials, time.left());
        order.isPresent() && !cutShort && !runner.isInterrupted();
        order = search.next(trials, time.left())) {
      progress.starting(trials.size() + 1, order.get(), time.left());
      Trial trial = attempt(order.get(), trials.stream().anyMatch(Trial::isOk));
      results.add(trial);
      trials.add(trial);
      progress.ended(trial, subject.objective());
      cutShort = trial.outcome() == Outcome.INTERRUPTED;
    }
    Verdict.End end =
        runner.isInterrupted()
            ? Verdict.End.INTERRUPTED
            : cutShort || search.wasShortOfTime() ? Verdict.End.BUDGET : Verdict.End.DONE;
    return new Verdict(
        subject,
        trials,
        new Ranking(trials, subject.objective()),
        search.baselines(),
        search.candidateCount(),
        results.path(),
        end);
  }

  private Trial attempt(Order order, boolean anyHasRun) throws IOException {
    Shape shape = order.shape();
    Path output = results.nextOutput();
    Path summary = Path.of(output.toAbsolutePath() + ".profile");
    Map<String, String> variables = new HashMap<>();
    variables.put("JBIND", shape.options() + (subject.profiled() ? ",profile" : ""));
    variables.put(SUMMARY, subject.profiled() ? summary.toString() : "");
    double limit = Math.min(order.limit(), time.left());
    List<String> words = subject.command().filled(shape.ranks(), shape.threads());
    TrialRunner.Ending ending = runner.run(words, variables, output, limit);
    TrialEfficiency efficiency = TrialEfficiency.read(summary);
    Files.deleteIfExists(summary);

    Outcome outcome = Outcome.FAILED;
    String note = "status " + ending.status();
    double figure = Double.NaN;
    // A scheduler that ends the job signals the trial too, which is then not to blame.
    if (ending.stopped() || (ending.status() != 0 && runner.isInterrupted())) {
      outcome =
          runner.isInterrupted() || limit < order.limit() ? Outcome.INTERRUPTED : order.ifLate();
      note = "stopped after " + Durations.text(ending.seconds());
    } else if (ending.succeeded() && subject.objective().isElapsed()) {
      figure = ending.seconds();
    } else if (ending.succeeded()) {
      Optional<String> text = subject.objective().find(output);
      figure = text.map(Objective::value).orElse(Double.NaN);
      note =
          text.map(found -> "the figure " + Text.quote(found) + " is not a plain number above 0")
              .orElse("no line of the output has the pattern and a number");
      if (Double.isNaN(figure) && !anyHasRun) {
        throw new BadInputException(note + "; see " + output);
      }
    }
    if (Double.isNaN(figure)) {
      String kept = output.getFileName().toString();
      return new Trial(
          shape, order.round(), outcome, ending.seconds(), figure, efficiency, note, kept);
    }
    Files.delete(output);
    return new Trial(
        shape, order.round(), Outcome.OK, ending.seconds(), figure, efficiency, "", "");
  }
}
