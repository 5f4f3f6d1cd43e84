package jbind.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import jbind.account.Use;
import jbind.profile.Efficiency;
import jbind.render.TuneHtml;
import jbind.render.TuneSvg;
import jbind.render.TuneTable;
import jbind.tune.Trial.Outcome;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class TuneFormatsTest {
  private static final String MARKUP = "<script>&";

  private static Trial profiled(int ranks, int round, double figure, double balance, double mpi) {
    Efficiency efficiency = Efficiencies.of(balance, mpi, balance * mpi);
    Losses losses =
        new Losses(
            Map.of(
                Use.USEFUL,
                balance * mpi,
                Use.IMBALANCE,
                (1 - balance) * mpi,
                Use.COMMUNICATION,
                1 - mpi));
    return new Trial(
        new Shape(ranks, 8 / ranks, "on"),
        round,
        Outcome.OK,
        10,
        figure,
        efficiency,
        losses,
        "",
        "",
        null);
  }

  private static TuneFindings findings(Trial... explored) {
    Shape off = new Shape(8, 1, "off");
    List<Trial> trials = new ArrayList<>(List.of(explored));
    trials.add(profiled(2, 0, 40, 0.5, 0.9));
    trials.add(profiled(1, 0, 30, 1, 1));
    trials.add(
        new Trial(
            off,
            0,
            Outcome.FAILED,
            1,
            Double.NaN,
            Efficiency.UNKNOWN,
            Losses.UNKNOWN,
            MARKUP,
            "3.log",
            null));
    for (int round = 0; round <= 3; round++) {
      trials.add(profiled(8, round, 60 + round, 0.95, 0.6));
      trials.add(profiled(4, round, 80 + round, 0.95, 0.9));
    }
    Objective objective = Objective.of("--maximize", MARKUP, true);
    Subject subject =
        new Subject(
            Samples.command("srun -n {ranks} app " + MARKUP),
            Path.of(""),
            objective,
            "",
            "",
            true,
            Optional.empty());
    return new TuneFindings(
        subject,
        trials,
        new Ranking(trials, objective),
        List.of(new Shape(8, 1, "on"), off),
        9,
        Path.of("results"),
        TuneFindings.End.BUDGET);
  }

  @Test
  void theTableSaysWhyEachShapeLost() {
    assertEquals(
        """
        #  RANKS  THREADS  JBIND  FIGURE  RANGE        RUNS  SPEED  USEFUL  BALANCE  COMM  PARALLEL  NOTE
        1  4      2        on     82.00   81.00-83.00  3     100%   86%     95%      90%   86%
        2  8      1        on     61.99   61.00-63.00  3     76%    57%     95%      60%   57%       default; 40% communication
        3  2      4        on     40.00   -            1     49%    45%     50%      90%   45%       45% imbalance
        4  1      8        on     30.00   -            1     37%    100%    100%     100%  100%      slower computing
        -  8      -        off    -       -            -     -      -       -        -     -         failed, <script>&, see 3.log

        Tried 5 of 9 shapes in 11 trials, which took 101.0 s. The budget ran out; run it again to go on.
        Best: 4 ranks of 2 threads, JBIND=on.
        Against jbind's default: +32.3% (+29.3% to +35.3% at 99% confidence).
        Against jbind off: no figure (failed, <script>&).
        A shape may be faster because it computes less. To compare results, give --check PATTERN.
        The results are in results.

        JBIND=on srun -n 4 app '<script>&'
        """,
        TuneTable.of(findings()));
  }

  @Test
  void aRowThatIsFasterThanTheBestSaysWhyItDidNotWin() {
    String row = TuneTable.of(findings(profiled(3, 0, 92, 1, 1))).lines().toList().get(2);
    assertTrue(row.matches("2 +3 .* 112% .*one run, but only shapes that took turns can win"), row);
  }

  @Test
  void picturesHaveADotForEachRunAndKeepTextAsText() throws Exception {
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(TuneSvg.of(findings()).getBytes(UTF_8)));
    assertEquals(10, svg.getElementsByTagName("circle").getLength());
    assertTrue(svg.getDocumentElement().getTextContent().contains("The figure of '" + MARKUP));
    String html = TuneHtml.of(findings());
    assertFalse(html.contains("<script"));
    assertTrue(html.contains("<pre>JBIND=on srun -n 4 app '&lt;script&gt;&amp;'</pre>"));
  }
}
