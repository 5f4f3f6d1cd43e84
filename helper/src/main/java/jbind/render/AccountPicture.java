package jbind.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jbind.account.Cause;
import jbind.account.Timeline;
import jbind.account.Use;
import jbind.base.Amounts;
import jbind.base.Text;

/** An account as HTML: one bar, its causes, and a timeline. report-head.html has the colours. */
final class AccountPicture {
  private static final double LABELLED_SHARE = 0.06;
  private static final double LISTED_SHARE = 0.005;

  private static final int WIDTH = 1000;
  private static final int LABEL_WIDTH = 110;
  private static final int AXIS_HEIGHT = 22;
  private static final int TEXT_HEIGHT = 16;
  private static final int USUAL_HEIGHT = 512;
  private static final int TALLEST_LANE = 44;
  private static final int LANE_GAP = 3;
  private static final int TICKS = 5;

  private AccountPicture() {}

  static String bar(Map<String, Double> shares) {
    StringBuilder bar = new StringBuilder("<div class=account role=img>");
    StringBuilder key = new StringBuilder("<p class=key>");
    for (Map.Entry<String, Double> use : shares.entrySet()) {
      if (use.getValue() != null && use.getValue() >= LISTED_SHARE) {
        String label = Amounts.percent(use.getValue()) + " " + use.getKey();
        bar.append(
            String.format(
                Locale.ROOT,
                "<span class=%s style=\"flex:%.4f\" title=\"%s\">%s</span>",
                use.getKey(),
                use.getValue(),
                label,
                use.getValue() >= LABELLED_SHARE ? Amounts.percent(use.getValue()) : ""));
        key.append(swatch(use.getKey(), label));
      }
    }
    return bar + "</div>\n" + key + "</p>";
  }

  private static String swatch(String kind, String label) {
    return "<span><i class=" + kind + "></i>" + label + "</span> ";
  }

  /** The remarks follow the causes. */
  static String causes(List<Cause> causes, List<String> remarks) {
    StringBuilder list = new StringBuilder("<ul class=causes>");
    for (Cause cause : causes) {
      list.append("<li><b>" + SvgBox.escape(AccountLines.title(cause)) + ":</b> ");
      list.append(
          SvgBox.escape(cause.evidence()) + ". <em>" + SvgBox.escape(cause.advice()) + "</em>");
    }
    remarks.forEach(line -> list.append("<li>" + SvgBox.escape(line)));
    return list + "</ul>";
  }

  static String timeline(List<Timeline.Lane> ranks, List<Timeline.Lane> gpus, int allRanks) {
    double seconds =
        ranks.stream()
            .flatMap(lane -> lane.intervals().stream())
            .mapToDouble(Timeline.Interval::to)
            .max()
            .orElse(1);
    String sample =
        ranks.size() >= allRanks
            ? ""
            : "<p>Each row is the rank that waited least of "
                + (allRanks + ranks.size() - 1) / ranks.size()
                + " neighbours. Within one sample, the colours show shares and no order.</p>";
    return "<h3>What each rank did over time</h3>\n"
        + sample
        + lanes("rank", ranks, seconds)
        + (gpus.isEmpty()
            ? ""
            : "\n<h3>When each GPU had work</h3>\n" + lanes("GPU", gpus, seconds));
  }

  private static String lanes(String kind, List<Timeline.Lane> lanes, double seconds) {
    int laneHeight = Math.min(TALLEST_LANE, USUAL_HEIGHT / lanes.size());
    StringBuilder key = new StringBuilder("<p class=key>");
    StringBuilder svg = new StringBuilder();
    for (Use use : Use.values()) {
      StringBuilder path = new StringBuilder();
      double share = 0;
      for (int i = 0; i < lanes.size(); i++) {
        share +=
            addShapes(path, lanes.get(i), use, i * laneHeight, laneHeight, seconds) / lanes.size();
      }
      svg.append(path.isEmpty() ? "" : "<path class=" + use.word() + " d=\"" + path + "\"/>\n");
      key.append(
          share < LISTED_SHARE
              ? ""
              : swatch(use.word(), use == Use.COMMUNICATION ? "in MPI" : use.word()));
    }
    int height = lanes.size() * laneHeight;
    return key
        + "</p>\n<svg class=timeline role=img viewBox=\"0 0 %s %s\">\n"
            .formatted(LABEL_WIDTH + WIDTH, height + AXIS_HEIGHT)
        + svg
        + String.join("\n", labels(kind, lanes, laneHeight))
        + axis(seconds, height)
        + "</svg>";
  }

  /**
   * Returns the share of the lane that the use fills. An interval's uses are stacked, but in a thin
   * lane they lie side by side, since stripes of less than a pixel would show as false bands.
   */
  private static double addShapes(
      StringBuilder path, Timeline.Lane lane, Use use, int top, int laneHeight, double seconds) {
    double filled = 0;
    for (Timeline.Interval interval : lane.intervals()) {
      double before = 0;
      for (Use other : Use.values()) {
        before += other.compareTo(use) < 0 ? interval.shares().of(other) : 0;
      }
      double after = before + interval.shares().of(use);
      double left = LABEL_WIDTH + Math.rint(WIDTH * interval.from() / seconds);
      double width = LABEL_WIDTH + Math.rint(WIDTH * interval.to() / seconds) - left;
      if (laneHeight > TEXT_HEIGHT) {
        int height = laneHeight - LANE_GAP;
        addBox(path, left, left + width, top + height * (1 - after), top + height * (1 - before));
      } else {
        addBox(path, left + width * before, left + width * after, top, top + laneHeight);
      }
      filled += (after - before) * width / WIDTH;
    }
    return filled;
  }

  private static void addBox(
      StringBuilder path, double left, double right, double top, double bottom) {
    String from = Amounts.decimal(left, 1);
    String to = Amounts.decimal(right, 1);
    String upper = Amounts.decimal(top, 1);
    String lower = Amounts.decimal(bottom, 1);
    if (!from.equals(to) && !upper.equals(lower)) {
      path.append("M" + from + " " + upper + "H" + to + "V" + lower + "H" + from + "z");
    }
  }

  /** Every lane names its rank to the pointer, and as many as fit do so in the margin. */
  private static List<String> labels(String kind, List<Timeline.Lane> lanes, int laneHeight) {
    List<String> labels = new ArrayList<>();
    // Each node has its own GPU 0.
    boolean needsHosts = lanes.stream().map(Timeline.Lane::rank).distinct().count() < lanes.size();
    int every = (TEXT_HEIGHT + laneHeight - 1) / laneHeight;
    for (int i = 0; i < lanes.size(); i++) {
      Timeline.Lane lane = lanes.get(i);
      String name = SvgBox.escape(kind + " " + lane.rank() + " on " + Text.oneLine(lane.host()));
      labels.add(
          "<rect class=lane x=%s y=%s width=%s height=%s><title>%s</title></rect>"
              .formatted(LABEL_WIDTH, i * laneHeight, WIDTH, laneHeight, name));
      if (i % every == 0) {
        labels.add(
            "<text x=%s y=%s text-anchor=end>%s</text>"
                .formatted(
                    LABEL_WIDTH - 8,
                    i * laneHeight + Math.max(10, laneHeight / 2 + 3),
                    (needsHosts ? SvgBox.escape(Text.oneLine(lane.host())) + " " : "")
                        + kind
                        + " "
                        + lane.rank()));
      }
    }
    return labels;
  }

  private static String axis(double seconds, int top) {
    StringBuilder axis = new StringBuilder();
    for (int tick = 0; tick <= TICKS; tick++) {
      axis.append(
          "\n<text x=%s y=%s text-anchor=%s>%s</text>"
              .formatted(
                  LABEL_WIDTH + WIDTH * tick / TICKS,
                  top + TEXT_HEIGHT,
                  tick == 0 ? "start" : tick == TICKS ? "end" : "middle",
                  tick == 0 ? "0" : Amounts.duration(seconds * tick / TICKS)));
    }
    return axis.toString();
  }
}
