package jbind.render;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import jbind.base.Text;
import jbind.tune.Candidate;
import jbind.tune.Objective;
import jbind.tune.Shape;
import jbind.tune.Standing;
import jbind.tune.Trial;
import jbind.tune.TrialEfficiency;
import jbind.tune.Verdict;

/** The shapes that were tried, or would be, for people to read. */
public final class TuneTable {
  private TuneTable() {}

  public static String of(List<Candidate> candidates) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("RANKS", "THREADS", "JBIND")));
    candidates.forEach(candidate -> rows.add(cells(candidate.shape())));
    return Columns.align(rows);
  }

  public static String of(Verdict verdict) {
    StringBuilder text = new StringBuilder();
    if (!verdict.ranking().standings().isEmpty()) {
      text.append(Columns.align(rows(verdict))).append('\n');
    }
    verdict.sentences().forEach(line -> text.append(line).append('\n'));
    text.append(whereKept(verdict)).append('\n');
    verdict
        .best()
        .map(best -> verdict.subject().command().line(best.shape()))
        .ifPresent(line -> text.append('\n').append(line).append('\n'));
    return text.toString();
  }

  static String whereKept(Verdict verdict) {
    return "The results are in " + Text.oneLine(verdict.folder().toString()) + ".";
  }

  /** The first row has the headings. */
  static List<List<String>> rows(Verdict verdict) {
    Objective objective = verdict.subject().objective();
    boolean profiled = verdict.trials().stream().anyMatch(trial -> trial.efficiency().isKnown());
    List<String> headings = new ArrayList<>(List.of("#", "RANKS", "THREADS", "JBIND"));
    headings.addAll(List.of(objective.isElapsed() ? "TIME" : "FIGURE", "RANGE", "RUNS", "SPEED"));
    headings.addAll(profiled ? List.of("BALANCE", "COMM", "PARALLEL", "NOTE") : List.of("NOTE"));
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    for (Standing standing : verdict.ranking().standings()) {
      List<String> row = new ArrayList<>(List.of(standing.canWin() ? "" + rows.size() : "-"));
      row.addAll(cells(standing.shape()));
      row.addAll(standing.canWin() ? figures(verdict, standing) : List.of("-", "-", "-", "-"));
      if (profiled) {
        TrialEfficiency its = standing.efficiency();
        row.addAll(
            List.of(share(its.loadBalance()), share(its.communication()), share(its.parallel())));
      }
      row.add(note(verdict, standing));
      rows.add(row);
    }
    return rows;
  }

  private static List<String> cells(Shape shape) {
    return List.of("" + shape.ranks(), shape.isOff() ? "-" : "" + shape.threads(), shape.options());
  }

  private static List<String> figures(Verdict verdict, Standing standing) {
    Objective objective = verdict.subject().objective();
    DoubleSummaryStatistics runs =
        standing.counted().stream().mapToDouble(Trial::figure).summaryStatistics();
    String least = objective.text(runs.getMin()).replace(" s", "");
    return List.of(
        objective.text(standing.figure()),
        runs.getCount() == 1 ? "-" : least + "-" + objective.text(runs.getMax()),
        "" + runs.getCount(),
        share(1 / verdict.gainOver(standing.shape()).orElseThrow().ratio()));
  }

  private static String share(double share) {
    return Double.isNaN(share) ? "-" : Math.round(100 * share) + "%";
  }

  static String note(Verdict verdict, Standing standing) {
    List<String> notes = new ArrayList<>();
    notes.add(standing.shape().equals(verdict.baselines().get(0)) ? "default" : "");
    notes.add(verdict.isTie(standing) ? "may be as good" : "");
    notes.add(verdict.ranking().loss(standing));
    standing
        .setback()
        .ifPresent(t -> notes.add(t.outcome().word() + ", " + t.note() + ", see " + t.output()));
    notes.removeIf(String::isEmpty);
    return Text.oneLine(String.join("; ", notes));
  }
}
