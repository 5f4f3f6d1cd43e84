package jbind.account;

import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;
import jbind.base.Text;

/** The ranks that a cause lies with. There is at least one. */
final class Culprits {
  private static final int LONGEST_LIST = 24;

  final List<RankTotals> ranks = new ArrayList<>();

  /** The one with the highest figure. */
  final RankTotals worst;

  private final List<RankTotals> all;

  /** Those whose figure is at least half way from {@code usual} to the highest. */
  Culprits(List<RankTotals> all, double[] figures, double usual) {
    this.all = all;
    int highest = 0;
    for (int i = 0; i < figures.length; i++) {
      highest = figures[i] > figures[highest] ? i : highest;
    }
    worst = all.get(highest);
    for (int i = 0; i < figures.length; i++) {
      if (i == highest || 2 * figures[i] >= usual + figures[highest]) {
        ranks.add(all.get(i));
      }
    }
  }

  /** Those that themselves lost most to the cause. */
  static Culprits of(List<RankTotals> all, Use use) {
    double[] seconds = new double[all.size()];
    for (int i = 0; i < seconds.length; i++) {
      seconds[i] = all.get(i).seconds.of(use);
    }
    return new Culprits(all, seconds, 0);
  }

  boolean areAll() {
    return ranks.size() == all.size();
  }

  private boolean areOnOneNode(List<RankTotals> some) {
    for (RankTotals rank : some) {
      if (!rank.node.host.equals(worst.node.host)) {
        return false;
      }
    }
    return true;
  }

  /** Whether one node of several has them all. */
  boolean singleOutANode() {
    return areOnOneNode(ranks) && !areOnOneNode(all);
  }

  String host() {
    return Text.oneLine(worst.node.host);
  }

  double meanSeconds(Use use) {
    double sum = 0;
    for (RankTotals rank : ranks) {
      sum += rank.seconds.of(use);
    }
    return sum / ranks.size();
  }

  /** As the subject of a sentence in the past tense. */
  @Override
  public String toString() {
    if (areAll()) {
      return all.size() == 1 ? "the program" : "the ranks";
    }
    if (ranks.size() == 1) {
      return "rank " + worst.rank + " on " + host();
    }
    int[] numbers = new int[ranks.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = ranks.get(i).rank;
    }
    String list = IdSet.of(numbers).toString();
    String named = list.length() > LONGEST_LIST ? numbers.length + " ranks" : "ranks " + list;
    if (areOnOneNode(ranks)) {
      return named + (singleOutANode() ? ", all on " + host() + "," : "");
    }
    return named + ", most of all rank " + worst.rank + " on " + host() + ",";
  }
}
