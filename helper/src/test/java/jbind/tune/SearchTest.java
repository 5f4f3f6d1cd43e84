package jbind.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jbind.tune.Search.Order;
import jbind.tune.Trial.Outcome;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static final List<Candidate> CANDIDATES =
      Candidates.of(Samples.survey("package:2 core:4 pu:2"), Samples.COMMAND, Samples.NO_WISHES);
  private static final Shape TWO_RANKS = new Shape(2, 4, "on");

  private final List<Trial> trials = new ArrayList<>();

  /** A time of NaN is a quick failure. */
  private Verdict tune(double budget, int mostTrials, boolean all, ToDoubleFunction<Order> time) {
    Search search =
        new Search(CANDIDATES, Objective.ELAPSED, new Allowance(budget, Samples.NO_LIMIT), 5, all);
    double left = budget;
    for (Optional<Order> next = search.next(trials, left);
        next.isPresent() && trials.size() < mostTrials;
        next = search.next(trials, left)) {
      Order order = next.get();
      double seconds = time.applyAsDouble(order);
      Outcome outcome =
          Double.isNaN(seconds)
              ? Outcome.FAILED
              : seconds > order.limit() ? order.ifLate() : Outcome.OK;
      seconds = Double.isNaN(seconds) ? 1 : Math.min(seconds, order.limit());
      trials.add(Samples.trial(order.shape(), order.round(), outcome, seconds));
      left -= seconds;
    }
    Ranking ranking = new Ranking(trials, Objective.ELAPSED);
    return new Verdict(
        Samples.SUBJECT, trials, ranking, search.baselines(), 0, Path.of(""), Verdict.End.DONE);
  }

  private Verdict tune(ToDoubleFunction<Order> time) {
    return tune(Samples.NO_LIMIT, 1000, false, time);
  }

  private static double twoRanksWin(Order order) {
    return order.shape().equals(TWO_RANKS) ? 100 : 120;
  }

  @Test
  void aClearWinnerNeedsThreeRoundsWhichAlternateInOrder() {
    Verdict verdict = tune(SearchTest::twoRanksWin);
    assertEquals(TWO_RANKS, verdict.best().orElseThrow().shape());
    assertTrue(verdict.isClear());
    assertEquals(
        List.of("on", "on", "off", "off", "on", "on", "on", "on", "off"),
        trials.stream().filter(t -> t.round() > 0).map(t -> t.shape().options()).toList());
    assertTrue(
        verdict
            .sentences()
            .contains("Against jbind's default: +20.0% (+20.0% to +20.0% at 99% confidence)."));
  }

  @Test
  void aDefaultThatLeadsByFarStillMeetsTheRunnerUp() {
    Shape usual = CANDIDATES.get(0).shape();
    Verdict verdict =
        tune(o -> o.shape().isOff() ? Double.NaN : o.shape().equals(usual) ? 100 : 120);
    assertEquals(3, verdict.best().orElseThrow().counted().size());
    assertTrue(verdict.isClear());
  }

  @Test
  void theIntervalIsThatOfStudentsT() {
    Gain gain = Gain.of(List.of(0.1, 0.2, 0.3));
    assertEquals(0.2, Math.log(gain.ratio()), 1e-9);
    assertEquals(0.2 + 0.5730, Math.log(gain.high()), 1e-4);
    assertFalse(gain.isClear());
    assertFalse(Gain.of(List.of(0.5, 0.5)).isClear());
  }

  @Test
  void aLuckyFirstRunOrAColdBaselineIsNoGain() {
    Verdict verdict = tune(order -> order.round() > 0 ? 100 : twoRanksWin(order));
    assertFalse(verdict.isClear());
    assertEquals(1, verdict.gainOver(CANDIDATES.get(0).shape()).orElseThrow().ratio(), 1e-9);
    assertTrue(verdict.sentences().toString().contains("cannot be told apart"));
  }

  @Test
  void aMachineThatSpeedsUpFavoursNone() {
    Verdict verdict = tune(order -> 100 - 0.2 * trials.size());
    for (Shape baseline : verdict.baselines()) {
      assertFalse(verdict.gainOver(baseline).orElseThrow().isClear());
    }
  }

  @Test
  void aSlowShapeIsStoppedButASlowBaselineIsMeasured() {
    Verdict verdict =
        tune(order -> order.shape().ranks() == 8 && !order.shape().isOff() ? 100 : 300);
    Trial beaten = verdict.ranking().of(TWO_RANKS).orElseThrow().setback().orElseThrow();
    assertEquals(Outcome.BEATEN, beaten.outcome());
    assertEquals(132, beaten.seconds());
    assertEquals(3, verdict.gainOver(verdict.baselines().get(1)).orElseThrow().ratio(), 1e-9);
  }

  @Test
  void aLeaderThatFailsOrHangsEvenOnceNeverWins() {
    for (double mishap : List.of(Double.NaN, 1e9)) {
      trials.clear();
      Verdict verdict =
          tune(o -> o.round() == 3 && o.shape().equals(TWO_RANKS) ? mishap : twoRanksWin(o));
      assertNotEquals(TWO_RANKS, verdict.best().orElseThrow().shape());
      assertFalse(verdict.ranking().of(TWO_RANKS).orElseThrow().canWin());
    }
  }

  @Test
  void whatHasOnlyFailedIsNotTriedAgainWithOtherOptions() {
    tune(order -> order.shape().ranks() == 4 ? Double.NaN : 100);
    assertEquals(1, trials.stream().filter(trial -> trial.shape().ranks() == 4).count());
    trials.clear();
    assertEquals(Optional.empty(), tune(order -> Double.NaN).best());
  }

  @Test
  void aBudgetKeepsTimeForTheRoundsAndIsNotOverdrawn() {
    tune(2000, 1000, false, SearchTest::twoRanksWin);
    assertTrue(trials.stream().mapToDouble(Trial::seconds).sum() <= 2000);
    assertTrue(trials.stream().anyMatch(trial -> trial.round() == 2));
  }

  @Test
  void withoutRoundsItClaimsNothing() {
    Verdict verdict = tune(Samples.NO_LIMIT, 6, false, SearchTest::twoRanksWin);
    assertFalse(verdict.isClear());
    assertTrue(verdict.sentences().toString().contains("too few rounds for a spread"));
  }

  @Test
  void stoppedAtAnyTrialItGoesOnAsIfItHadNotBeen() {
    tune(SearchTest::twoRanksWin);
    List<Trial> whole = List.copyOf(trials);
    for (int count = 0; count < whole.size(); count++) {
      trials.clear();
      trials.addAll(whole.subList(0, count));
      Trial next = whole.get(count);
      trials.add(Samples.trial(next.shape(), next.round(), Outcome.INTERRUPTED, 1));
      tune(SearchTest::twoRanksWin);
      trials.remove(count);
      assertEquals(whole, trials);
    }
  }

  @Test
  void allTriesEveryShape() {
    Verdict verdict = tune(Samples.NO_LIMIT, 1000, true, order -> 10.0 * order.shape().ranks());
    assertEquals(CANDIDATES.size(), verdict.ranking().standings().size());
  }
}
