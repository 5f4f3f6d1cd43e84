package jbind.account;

import java.util.ArrayList;
import java.util.List;

/**
 * A lane's intervals as a job's record keeps them. Each is its end in milliseconds and then, for
 * each use that it has, a letter and a percentage: {@code 134a80c20 268a100}.
 */
@SuppressWarnings("EnumOrdinal") // The order of the uses is part of the format.
public final class LaneText {
  private LaneText() {}

  public static String of(List<Timeline.Interval> intervals) {
    StringBuilder text = new StringBuilder();
    for (Timeline.Interval interval : intervals) {
      text.append(text.isEmpty() ? "" : " ").append(Math.round(1000 * interval.to()));
      for (Use use : Use.ALL) {
        long percent = Math.round(100 * interval.shares().of(use));
        if (percent > 0) {
          text.append((char) ('a' + use.ordinal())).append(percent);
        }
      }
    }
    return text.toString();
  }

  /** Leaves out what is damaged. */
  public static List<Timeline.Interval> parse(String text) {
    List<Timeline.Interval> intervals = new ArrayList<>();
    double from = 0;
    for (String word : text.split(" ", -1)) {
      if (word.matches("\\d{1,12}([a-l]\\d{1,3}){0,12}")) {
        String[] pieces = word.split("(?=[a-l])", -1);
        Parts shares = new Parts();
        for (int i = 1; i < pieces.length; i++) {
          shares.add(
              Use.ALL[pieces[i].charAt(0) - 'a'], Integer.parseInt(pieces[i].substring(1)) / 100.0);
        }
        intervals.add(new Timeline.Interval(from, Long.parseLong(pieces[0]) / 1e3, shares));
        from = intervals.get(intervals.size() - 1).to();
      }
    }
    return intervals;
  }
}
