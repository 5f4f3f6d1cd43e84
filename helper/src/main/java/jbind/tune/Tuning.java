package jbind.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.tune.Search.PlannedTrial;
import jbind.tune.Trial.Outcome;

/** Runs the trials that a search asks for, and saves each as it ends. */
public record Tuning(
    Subject subject, Search search, TimeLimits time, TrialRunner runner, ResultsFolder results) {
  private static final String SUMMARY = "JBIND_PROFILE_SUMMARY";

  public TuneFindings run(TuneProgress progress) throws IOException {
    CheckedTrials checked = new CheckedTrials(subject.check(), search.baselines());
    results.trials().stream()
        .filter(search::isCandidate)
        .forEachOrdered(trial -> checked.add(checked.judge(trial)));
    List<Trial> trials = checked.all();
    progress.begin(subject, search.candidateCount(), trials.size(), results.path());
    boolean cutShort = false;
    for (Optional<PlannedTrial> next = search.next(trials, time.left());
        next.isPresent() && !cutShort && !runner.isInterrupted();
        next = search.next(trials, time.left())) {
      progress.starting(trials.size() + 1, next.get(), time.left());
      Trial trial;
      try {
        trial = attemptAndSave(next.get(), checked);
      } catch (IOException | RuntimeException e) {
        progress.abandoned();
        throw e;
      }
      progress.ended(trial, subject.objective());
      checked.add(trial);
      cutShort = trial.outcome() == Outcome.INTERRUPTED;
    }
    TuneFindings.End end =
        runner.isInterrupted()
            ? TuneFindings.End.INTERRUPTED
            : cutShort || search.wasShortOfTime() ? TuneFindings.End.BUDGET : TuneFindings.End.DONE;
    return new TuneFindings(
        subject,
        trials,
        new Ranking(trials, subject.objective()),
        search.baselines(),
        search.candidateCount(),
        results.path(),
        end);
  }

  /** The file has the trial as it ran, since the next run may judge it by another tolerance. */
  private Trial attemptAndSave(PlannedTrial planned, CheckedTrials checked) throws IOException {
    TrialLog log = new TrialLog(results.nextOutput());
    runner.folder().reset();
    Trial trial;
    try {
      trial = attempt(planned, log, checked.firstSuccess().isEmpty());
    } finally {
      log.shorten();
    }
    if (checked.judge(trial).isOk()) {
      Files.delete(log.path());
    } else {
      trial = trial.withOutput(log.path().getFileName().toString());
      if (trial.outcome() == Outcome.FAILED && log.tellsOfAFullDisk()) {
        trial = trial.with(Outcome.FAILED, trial.note() + ", a disk was full");
      }
    }
    results.add(trial);
    return checked.judge(trial);
  }

  private Trial attempt(PlannedTrial planned, TrialLog log, boolean first) throws IOException {
    Shape shape = planned.shape();
    Path summary = Path.of(log.path().toAbsolutePath() + ".profile");
    Map<String, String> variables = new HashMap<>();
    variables.put("JBIND", shape.options() + (subject.profiled() ? ",profile" : ""));
    variables.put(SUMMARY, subject.profiled() ? summary.toString() : "");
    double limit = Math.min(planned.limit(), time.left());
    List<String> words = subject.command().filled(shape.ranks(), shape.threads());
    TrialRunner.Ending ending = runner.run(words, variables, log.path(), limit);
    JsonElement profile = read(summary);
    Files.deleteIfExists(summary);
    runner.folder().checkOriginal();
    // A program that cannot write fails or ends early, and neither says anything of its shape.
    FileTree.checkRoom(results.path());

    double seconds = ending.seconds();
    Trial ran =
        new Trial(
            shape,
            planned.round(),
            Outcome.OK,
            seconds,
            seconds,
            Efficiencies.of(profile),
            Losses.of(profile),
            "",
            "",
            null);
    if (ending.stop() == TrialRunner.Stop.TOO_MUCH_OUTPUT) {
      return ran.with(Outcome.FAILED, "its output passed --log-limit");
    }
    // A scheduler that ends the job signals the trial too, which is then not to blame.
    if (ending.stopped() || (ending.status() != 0 && runner.isInterrupted())) {
      boolean cutShort = runner.isInterrupted() || limit < planned.limit();
      return ran.with(
          cutShort ? Outcome.INTERRUPTED : planned.ifLate(),
          "stopped after " + Durations.text(seconds));
    }
    if (ending.status() != 0) {
      return ran.with(Outcome.FAILED, "status " + ending.status());
    }
    Trial read =
        withCheckedLines(
            subject.objective().isEnergy() ? withEnergy(ran, profile) : withFigure(ran, log),
            log,
            first);
    if (first && !read.isOk()) {
      throw new BadInputException(read.note() + "; see " + log.path());
    }
    return read;
  }

  /** The figure of a trial holds without its profile, so a missing or damaged one is unknown. */
  private static JsonElement read(Path summary) {
    try (InputStream in = Files.newInputStream(summary)) {
      return JsonParser.parseString(new String(in.readNBytes(Limits.FILE_BYTES), UTF_8));
    } catch (IOException | JsonParseException e) {
      return JsonNull.INSTANCE;
    }
  }

  private static Trial withEnergy(Trial trial, JsonElement profile) {
    if (profile instanceof JsonObject json
        && json.get("energy_joules") instanceof JsonPrimitive joules
        && joules.isNumber()
        && joules.getAsDouble() > 0) {
      return trial.withFigure(joules.getAsDouble());
    }
    return trial.with(
        Outcome.FAILED,
        "the energy is not known; it needs hwperf, the node to yourself, and processors and GPUs that count it");
  }

  private Trial withFigure(Trial trial, TrialLog log) throws IOException {
    if (subject.objective().isElapsed()) {
      return trial;
    }
    Optional<String> text = subject.objective().find(log.path());
    if (text.isEmpty()) {
      return trial.with(Outcome.FAILED, "no line of the output has the pattern and a number");
    }
    double figure = Objective.value(text.get());
    return Double.isNaN(figure)
        ? trial.with(
            Outcome.FAILED,
            "the figure " + Text.quote(text.get()) + " is not a plain number above 0")
        : trial.withFigure(figure);
  }

  private Trial withCheckedLines(Trial trial, TrialLog log, boolean first) throws IOException {
    if (!trial.isOk() || subject.check().isEmpty()) {
      return trial;
    }
    OutputCheck check = subject.check().get();
    List<String> lines = check.linesOf(log);
    return check
        .whyUnfit(lines)
        .filter(unused -> first)
        .map(why -> trial.with(Outcome.FAILED, why))
        .orElse(trial.withChecked(lines));
  }
}
