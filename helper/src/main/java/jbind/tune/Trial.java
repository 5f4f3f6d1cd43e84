package jbind.tune;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;
import jbind.profile.Efficiency;

/**
 * One run of the command. The results file and {@code --format json} hold its JSON: add keys, and
 * change none.
 *
 * @param round 0 while shapes are explored, and from 1 when the leaders take turns
 * @param figure NaN unless the outcome is OK
 * @param note why the outcome is not OK, or empty
 * @param output the name of the file in which the output is kept, or empty
 * @param checked the lines that --check matched; null without it, or if the trial did not succeed
 */
public record Trial(
    Shape shape,
    int round,
    Outcome outcome,
    double seconds,
    double figure,
    Efficiency efficiency,
    Losses losses,
    String note,
    String output,
    List<String> checked) {
  public enum Outcome {
    OK,
    /** It was stopped when it had run clearly longer than the leader. */
    BEATEN,
    /** It ran well, but computed something else than the baselines. No file has this outcome. */
    DIFFERS,
    FAILED,
    /** It was stopped at the timeout. */
    HUNG,
    /** The budget or a signal ended it, which says nothing of the shape. */
    INTERRUPTED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public boolean isOk() {
    return outcome == Outcome.OK;
  }

  Trial with(Outcome other, String why) {
    return new Trial(
        shape, round, other, seconds, Double.NaN, efficiency, losses, why, output, checked);
  }

  Trial withFigure(double number) {
    return new Trial(
        shape, round, outcome, seconds, number, efficiency, losses, note, output, checked);
  }

  Trial withOutput(String file) {
    return new Trial(
        shape, round, outcome, seconds, figure, efficiency, losses, note, file, checked);
  }

  Trial withChecked(List<String> lines) {
    return new Trial(
        shape, round, outcome, seconds, figure, efficiency, losses, note, output, lines);
  }

  public static JsonObject json(Shape shape) {
    JsonObject json = new JsonObject();
    json.addProperty("ranks", shape.ranks());
    json.addProperty("threads", shape.threads());
    json.addProperty("options", shape.options());
    return json;
  }

  public JsonObject json() {
    JsonObject json = json(shape);
    json.addProperty("round", round);
    json.addProperty("outcome", outcome.word());
    json.addProperty("seconds", seconds);
    json.addProperty("figure", isOk() ? figure : null);
    json.add("efficiency", Efficiencies.json(efficiency));
    if (losses.isKnown()) {
      json.add("account", losses.json());
    }
    json.addProperty("note", note);
    json.addProperty("output", output);
    if (checked != null) {
      JsonArray lines = new JsonArray();
      checked.forEach(lines::add);
      json.add("checked", lines);
    }
    return json;
  }

  /** Throws an unchecked exception if a key is missing or has another type. */
  static Trial of(JsonObject json) {
    Outcome outcome = Outcome.valueOf(json.get("outcome").getAsString().toUpperCase(Locale.ROOT));
    Trial trial =
        new Trial(
            new Shape(
                json.get("ranks").getAsInt(),
                json.get("threads").getAsInt(),
                json.get("options").getAsString()),
            json.get("round").getAsInt(),
            outcome,
            json.get("seconds").getAsDouble(),
            outcome == Outcome.OK ? json.get("figure").getAsDouble() : Double.NaN,
            Efficiencies.of(json),
            Losses.of(json),
            json.get("note").getAsString(),
            json.get("output").getAsString(),
            json.has("checked")
                ? json.getAsJsonArray("checked").asList().stream()
                    .map(JsonElement::getAsString)
                    .toList()
                : null);
    if (trial.round < 0
        || !Double.isFinite(Math.log(trial.seconds))
        || (trial.isOk() && !Double.isFinite(Math.log(trial.figure)))) {
      throw new IllegalArgumentException("a number is out of range");
    }
    return trial;
  }
}
