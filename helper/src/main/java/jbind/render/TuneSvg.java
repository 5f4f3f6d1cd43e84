package jbind.render;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import jbind.base.Text;
import jbind.tune.Objective;
import jbind.tune.ShapeResult;
import jbind.tune.Trial;
import jbind.tune.TuneFindings;

/** The trials as a chart: a bar from zero for each shape, and a dot for each of its runs. */
public final class TuneSvg {
  private static final int FONT = 12;
  private static final int ROW = 22;
  private static final int PLOT = 440;
  private static final int GAP = 10;
  private static final String BEST = "#96dba0";
  private static final String TIED = "#d5f0d9";
  private static final String OTHER = "#8ecbf5";
  private static final String STOPPED = "#dde3ea";

  private final TuneFindings findings;
  private final Objective objective;
  private final int left;
  private final double top;

  private TuneSvg(TuneFindings findings) {
    this.findings = findings;
    objective = findings.subject().objective();
    List<ShapeResult> results = findings.ranking().results();
    left = GAP + results.stream().mapToInt(s -> width(label(s))).max().orElse(0);
    top =
        findings.trials().stream()
            .filter(trial -> trial.isOk() || trial.outcome() == Trial.Outcome.BEATEN)
            .mapToDouble(trial -> trial.isOk() ? trial.figure() : trial.seconds())
            .max()
            .orElse(1);
  }

  public static String of(TuneFindings findings) {
    List<SvgBox> parts = new ArrayList<>();
    findings.sentences().forEach(line -> parts.add(SvgBox.text(line, 13)));
    parts.add(new SvgBox(0, GAP, ""));
    parts.add(new TuneSvg(findings).chart());
    return SvgBox.column(4, parts.toArray(SvgBox[]::new)).document();
  }

  static String chartOf(TuneFindings findings) {
    return new TuneSvg(findings).chart().document();
  }

  private SvgBox chart() {
    List<ShapeResult> results = findings.ranking().results();
    int bottom = ROW * results.size();
    StringBuilder svg = new StringBuilder(axis(bottom));
    int width = left + PLOT;
    for (int i = 0; i < results.size(); i++) {
      ShapeResult result = results.get(i);
      String note = TuneTable.note(findings, result);
      String figure = result.canWin() ? objective.text(result.figure()) : "";
      String after = figure + (figure.isEmpty() || note.isEmpty() ? "" : ": ") + note;
      int y = ROW * i + ROW / 2;
      svg.append(text(0, y, "start", label(result)))
          .append(bar(result, y, i == 0))
          .append(dots(result, y))
          .append(text(left + PLOT + GAP, y, "start", after));
      width = Math.max(width, left + PLOT + GAP + width(after));
    }
    String key =
        (objective.isElapsed()
                ? "Seconds"
                : objective.isEnergy()
                    ? "Joules"
                    : "The figure of " + Text.quote(objective.pattern().pattern()))
            + (objective.higherIsBetter() ? "; longer" : "; shorter")
            + " is better. A dot is a run; a hollow one came before the rounds and does not count.";
    return SvgBox.column(
        4, new SvgBox(width, bottom + ROW, svg.toString()), SvgBox.text(key, FONT - 1));
  }

  /** Lines at multiples of 1, 2 or 5 times a power of ten. */
  private String axis(int bottom) {
    double power = Math.pow(10, Math.floor(Math.log10(top / 3)));
    double step = power * (top / power > 15 ? 5 : top / power > 6 ? 2 : 1);
    StringBuilder svg = new StringBuilder();
    for (int i = 0; i <= 6 && i * step <= top; i++) {
      BigDecimal number = new BigDecimal(i * step, new MathContext(3)).stripTrailingZeros();
      String label = top > 1e-4 && top < 1e7 ? number.toPlainString() : number.toString();
      svg.append("<path d=\"M%s 0v%s\" stroke=\"#c4c9cf\"/>\n".formatted(x(i * step), bottom))
          .append(text(x(i * step), bottom + ROW / 2, "middle", label));
    }
    return svg.toString();
  }

  private String bar(ShapeResult result, int y, boolean first) {
    double length =
        result
            .disqualifier()
            .map(trial -> trial.outcome() == Trial.Outcome.BEATEN ? trial.seconds() : 0)
            .orElse(result.figure());
    String fill = !result.canWin() ? STOPPED : first ? BEST : findings.isTie(result) ? TIED : OTHER;
    return "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"%s\"/>\n"
        .formatted(left, y - 8, x(length) - left, fill);
  }

  private String dots(ShapeResult result, int y) {
    StringBuilder svg = new StringBuilder();
    for (Trial trial : findings.trials()) {
      if (trial.isOk() && trial.shape().equals(result.shape())) {
        svg.append(
            "<circle cx=\"%s\" cy=\"%s\" r=\"3\" fill=\"%s\" stroke=\"%s\"><title>%s</title></circle>\n"
                .formatted(
                    x(trial.figure()),
                    y,
                    result.counted().contains(trial) ? SvgBox.INK : "none",
                    SvgBox.INK,
                    objective.text(trial.figure())));
      }
    }
    return svg.toString();
  }

  private int x(double figure) {
    return left + (int) Math.round(PLOT * Math.min(1, figure / top));
  }

  private String label(ShapeResult result) {
    int place = findings.ranking().results().indexOf(result) + 1;
    return (result.canWin() ? "#" + place + ": " : "") + result.shape().label();
  }

  private static int width(String text) {
    return SvgBox.widthOf(text, FONT);
  }

  private static String text(int x, int middle, String anchor, String text) {
    return "<text x=\"%s\" y=\"%s\" font-size=\"%s\" text-anchor=\"%s\">%s</text>\n"
        .formatted(x, middle + FONT / 3, FONT, anchor, SvgBox.escape(text));
  }
}
