package jbind.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jbind.tune.Candidate;
import jbind.tune.Gain;
import jbind.tune.Shape;
import jbind.tune.Standing;
import jbind.tune.Trial;
import jbind.tune.Verdict;

/** What tuning found, as one line of JSON. Programs read this: add keys, and change none. */
public final class TuneJson {
  private TuneJson() {}

  public static String of(List<Candidate> candidates) {
    JsonObject json = new JsonObject();
    json.add("candidates", array(candidates.stream().map(each -> Trial.json(each.shape()))));
    return json + "\n";
  }

  public static String of(Verdict verdict) {
    JsonObject json = new JsonObject();
    json.add("best", verdict.best().map(best -> standing(verdict, best)).orElse(null));
    json.addProperty("clear", verdict.isClear());
    json.add("ties", array(verdict.ties().stream().map(tie -> Trial.json(tie.shape()))));
    JsonObject gains = new JsonObject();
    gains.add("default", JsonNull.INSTANCE);
    gains.add("off", JsonNull.INSTANCE);
    for (Shape baseline : verdict.baselines()) {
      verdict
          .gainOver(baseline)
          .ifPresent(gain -> gains.add(baseline.isOff() ? "off" : "default", gain(gain)));
    }
    json.add("gain", gains);
    json.add(
        "ranking", array(verdict.ranking().standings().stream().map(s -> standing(verdict, s))));
    json.add("trials", array(verdict.trials().stream().map(Trial::json)));
    json.addProperty("higher_is_better", verdict.subject().objective().higherIsBetter());
    json.addProperty("candidates", verdict.candidates());
    json.addProperty("end", verdict.end().name().toLowerCase(Locale.ROOT));
    json.addProperty("results", verdict.folder().toString());
    return json + "\n";
  }

  private static JsonObject standing(Verdict verdict, Standing standing) {
    JsonObject json = Trial.json(standing.shape());
    json.addProperty(
        "outcome", standing.setback().map(Trial::outcome).orElse(Trial.Outcome.OK).word());
    json.addProperty("figure", standing.canWin() ? standing.figure() : null);
    json.addProperty("runs", standing.counted().size());
    json.add("efficiency", standing.efficiency().json());
    json.addProperty("command", verdict.subject().command().line(standing.shape()));
    return json;
  }

  private static JsonObject gain(Gain gain) {
    JsonObject json = new JsonObject();
    json.addProperty("ratio", gain.ratio());
    json.addProperty("low", gain.hasSpread() ? gain.low() : null);
    json.addProperty("high", gain.hasSpread() ? gain.high() : null);
    return json;
  }

  private static JsonArray array(Stream<? extends JsonElement> items) {
    JsonArray array = new JsonArray();
    items.forEach(array::add);
    return array;
  }
}
