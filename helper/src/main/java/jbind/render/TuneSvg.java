package jbind.render;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import jbind.base.Text;
import jbind.tune.Objective;
import jbind.tune.Standing;
import jbind.tune.Trial;
import jbind.tune.Verdict;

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
  private static final String INK = "#1b1f24";

  private final Verdict verdict;
  private final Objective objective;
  private final int left;
  private final double top;

  private TuneSvg(Verdict verdict) {
    this.verdict = verdict;
    objective = verdict.subject().objective();
    List<Standing> standings = verdict.ranking().standings();
    left = GAP + standings.stream().mapToInt(s -> width(label(s))).max().orElse(0);
    top =
        verdict.trials().stream()
            .filter(trial -> trial.isOk() || trial.outcome() == Trial.Outcome.BEATEN)
            .mapToDouble(trial -> trial.isOk() ? trial.figure() : trial.seconds())
            .max()
            .orElse(1);
  }

  public static String of(Verdict verdict) {
    List<SvgBox> parts = new ArrayList<>();
    verdict.sentences().forEach(line -> parts.add(SvgBox.text(line, 13)));
    parts.add(new SvgBox(0, GAP, ""));
    parts.add(new TuneSvg(verdict).chart());
    return document(SvgBox.column(4, parts.toArray(SvgBox[]::new)));
  }

  static String chartOf(Verdict verdict) {
    return document(new TuneSvg(verdict).chart());
  }

  private static String document(SvgBox contents) {
    SvgBox picture = contents.framed(12, "#ffffff");
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
    font-family="sans-serif" font-size="%3$s" fill="%4$s">
    %5$s</svg>
    """
        .formatted(picture.width(), picture.height(), FONT, INK, picture.svg());
  }

  private SvgBox chart() {
    List<Standing> standings = verdict.ranking().standings();
    int bottom = ROW * standings.size();
    StringBuilder svg = new StringBuilder(axis(bottom));
    int width = left + PLOT;
    for (int i = 0; i < standings.size(); i++) {
      Standing standing = standings.get(i);
      String note = TuneTable.note(verdict, standing);
      String figure = standing.canWin() ? objective.text(standing.figure()) : "";
      String after = figure + (figure.isEmpty() || note.isEmpty() ? "" : ": ") + note;
      int y = ROW * i + ROW / 2;
      svg.append(text(0, y, "start", label(standing)))
          .append(bar(standing, y, i == 0))
          .append(dots(standing, y))
          .append(text(left + PLOT + GAP, y, "start", after));
      width = Math.max(width, left + PLOT + GAP + width(after));
    }
    String key =
        (objective.isElapsed()
                ? "Seconds"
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

  private String bar(Standing standing, int y, boolean first) {
    double length =
        standing
            .setback()
            .map(trial -> trial.outcome() == Trial.Outcome.BEATEN ? trial.seconds() : 0)
            .orElse(standing.figure());
    String fill =
        !standing.canWin() ? STOPPED : first ? BEST : verdict.isTie(standing) ? TIED : OTHER;
    return "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"%s\"/>\n"
        .formatted(left, y - 8, x(length) - left, fill);
  }

  private String dots(Standing standing, int y) {
    StringBuilder svg = new StringBuilder();
    for (Trial trial : verdict.trials()) {
      if (trial.isOk() && trial.shape().equals(standing.shape())) {
        svg.append(
            "<circle cx=\"%s\" cy=\"%s\" r=\"3\" fill=\"%s\" stroke=\"%s\"><title>%s</title></circle>\n"
                .formatted(
                    x(trial.figure()),
                    y,
                    standing.counted().contains(trial) ? INK : "none",
                    INK,
                    objective.text(trial.figure())));
      }
    }
    return svg.toString();
  }

  private int x(double figure) {
    return left + (int) Math.round(PLOT * Math.min(1, figure / top));
  }

  private String label(Standing standing) {
    int place = verdict.ranking().standings().indexOf(standing) + 1;
    return (standing.canWin() ? "#" + place + ": " : "") + standing.shape().label();
  }

  private static int width(String text) {
    return SvgBox.widthOf(text, FONT);
  }

  private static String text(int x, int middle, String anchor, String text) {
    return "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n"
        .formatted(x, middle + FONT / 3, anchor, SvgBox.escape(text));
  }
}
