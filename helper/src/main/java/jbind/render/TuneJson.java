package jbind.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jbind.tune.Candidate;
import jbind.tune.Efficiencies;
import jbind.tune.Gain;
import jbind.tune.Shape;
import jbind.tune.ShapeResult;
import jbind.tune.Trial;
import jbind.tune.TuneFindings;

/** What tuning found, as one line of JSON. Programs read this: add keys, and change none. */
public final class TuneJson {
  private TuneJson() {}

  public static String of(List<Candidate> candidates) {
    JsonObject json = new JsonObject();
    json.add("candidates", array(candidates.stream().map(each -> Trial.json(each.shape()))));
    return json + "\n";
  }

  public static String of(TuneFindings findings) {
    JsonObject json = new JsonObject();
    json.add("best", findings.best().map(best -> result(findings, best)).orElse(null));
    json.addProperty("clear", findings.isClear());
    json.add("ties", array(findings.ties().stream().map(tie -> Trial.json(tie.shape()))));
    JsonObject gains = new JsonObject();
    gains.add("default", JsonNull.INSTANCE);
    gains.add("off", JsonNull.INSTANCE);
    for (Shape baseline : findings.baselines()) {
      findings
          .gainOver(baseline)
          .ifPresent(gain -> gains.add(baseline.isOff() ? "off" : "default", gain(gain)));
    }
    json.add("gain", gains);
    json.add("ranking", array(findings.ranking().results().stream().map(s -> result(findings, s))));
    json.add("trials", array(findings.trials().stream().map(Trial::json)));
    json.addProperty("higher_is_better", findings.subject().objective().higherIsBetter());
    json.addProperty(
        "check", findings.subject().check().map(check -> check.pattern().pattern()).orElse(null));
    json.addProperty("candidates", findings.candidates());
    json.addProperty("end", findings.end().name().toLowerCase(Locale.ROOT));
    json.addProperty("results", findings.folder().toString());
    return json + "\n";
  }

  private static JsonObject result(TuneFindings findings, ShapeResult result) {
    JsonObject json = Trial.json(result.shape());
    json.addProperty(
        "outcome", result.disqualifier().map(Trial::outcome).orElse(Trial.Outcome.OK).word());
    json.addProperty("figure", result.canWin() ? result.figure() : null);
    json.addProperty("runs", result.counted().size());
    json.add("efficiency", Efficiencies.json(result.efficiency()));
    json.add("account", result.losses().json());
    json.addProperty("command", findings.subject().command().line(result.shape()));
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
