package jbind.render;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import jbind.base.Text;
import jbind.profile.Efficiency;
import jbind.tune.Candidate;
import jbind.tune.Objective;
import jbind.tune.Shape;
import jbind.tune.ShapeResult;
import jbind.tune.Trial;
import jbind.tune.TuneFindings;

/** The shapes that were tried, or would be, for people to read. */
public final class TuneTable {
  private TuneTable() {}

  public static String of(List<Candidate> candidates) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("RANKS", "THREADS", "JBIND")));
    candidates.forEach(candidate -> rows.add(cells(candidate.shape())));
    return Columns.align(rows);
  }

  public static String of(TuneFindings findings) {
    StringBuilder text = new StringBuilder();
    if (!findings.ranking().results().isEmpty()) {
      text.append(Columns.align(rows(findings))).append('\n');
    }
    findings.sentences().forEach(line -> text.append(line).append('\n'));
    text.append(whereKept(findings)).append('\n');
    findings
        .best()
        .map(best -> findings.subject().command().line(best.shape()))
        .ifPresent(line -> text.append('\n').append(line).append('\n'));
    return text.toString();
  }

  static String whereKept(TuneFindings findings) {
    return "The results are in " + Text.oneLine(findings.folder().toString()) + ".";
  }

  /** The first row has the headings. */
  static List<List<String>> rows(TuneFindings findings) {
    Objective objective = findings.subject().objective();
    boolean profiled = findings.trials().stream().anyMatch(trial -> trial.efficiency().isKnown());
    List<String> headings = new ArrayList<>(List.of("#", "RANKS", "THREADS", "JBIND"));
    headings.addAll(
        List.of(
            objective.isElapsed() ? "TIME" : objective.isEnergy() ? "ENERGY" : "FIGURE",
            "RANGE",
            "RUNS",
            "SPEED"));
    boolean accounted = findings.trials().stream().anyMatch(trial -> trial.losses().isKnown());
    headings.addAll(accounted ? List.of("USEFUL") : List.of());
    headings.addAll(profiled ? List.of("BALANCE", "COMM", "PARALLEL", "NOTE") : List.of("NOTE"));
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    for (ShapeResult result : findings.ranking().results()) {
      List<String> row = new ArrayList<>(List.of(result.canWin() ? "" + rows.size() : "-"));
      row.addAll(cells(result.shape()));
      row.addAll(result.canWin() ? figures(findings, result) : List.of("-", "-", "-", "-"));
      row.addAll(accounted ? List.of(share(result.losses().useful())) : List.of());
      if (profiled) {
        Efficiency its = result.efficiency();
        row.addAll(
            List.of(share(its.loadBalance()), share(its.communication()), share(its.parallel())));
      }
      row.add(note(findings, result));
      rows.add(row);
    }
    return rows;
  }

  private static List<String> cells(Shape shape) {
    return List.of("" + shape.ranks(), shape.isOff() ? "-" : "" + shape.threads(), shape.options());
  }

  private static List<String> figures(TuneFindings findings, ShapeResult result) {
    Objective objective = findings.subject().objective();
    DoubleSummaryStatistics runs =
        result.counted().stream().mapToDouble(Trial::figure).summaryStatistics();
    String least = objective.text(runs.getMin()).replaceAll(" [sJ]", "");
    return List.of(
        objective.text(result.figure()),
        runs.getCount() == 1 ? "-" : least + "-" + objective.text(runs.getMax()),
        "" + runs.getCount(),
        share(speed(findings, result)));
  }

  private static double speed(TuneFindings findings, ShapeResult result) {
    return 1 / findings.gainOver(result.shape()).orElseThrow().ratio();
  }

  /** Why a shape that shows more than 100% is not the best. */
  private static String whyNotFirst(TuneFindings findings, ShapeResult result) {
    if (!result.canWin() || Math.round(100 * speed(findings, result)) <= 100) {
      return "";
    }
    return result.isFinalist()
        ? "ahead only in the rounds that both ran"
        : "faster in its one run, but only shapes that took turns can win";
  }

  private static String share(Double share) {
    return share == null ? "-" : Math.round(100 * share) + "%";
  }

  static String note(TuneFindings findings, ShapeResult result) {
    List<String> notes = new ArrayList<>();
    notes.add(result.shape().equals(findings.baselines().get(0)) ? "default" : "");
    notes.add(findings.isTie(result) ? "may be as good" : "");
    notes.add(whyNotFirst(findings, result));
    notes.add(findings.ranking().loss(result));
    result
        .disqualifier()
        .ifPresent(
            trial ->
                notes.add(
                    trial.outcome().word()
                        + ", "
                        + trial.note()
                        + (trial.output().isEmpty() ? "" : ", see " + trial.output())));
    notes.removeIf(String::isEmpty);
    return Text.oneLine(String.join("; ", notes));
  }
}
