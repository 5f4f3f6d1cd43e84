package jbind.tune;

import com.google.gson.JsonObject;
import java.util.Locale;

/**
 * One run of the command. The results file and {@code --format json} hold its JSON: add keys, and
 * change none.
 *
 * @param round 0 while shapes are explored, and from 1 when the leaders take turns
 * @param figure NaN unless the outcome is OK
 * @param note why the outcome is not OK, or empty
 * @param output the name of the file in which the output is kept, or empty
 */
public record Trial(
    Shape shape,
    int round,
    Outcome outcome,
    double seconds,
    double figure,
    TrialEfficiency efficiency,
    String note,
    String output) {
  public enum Outcome {
    OK,
    /** It was stopped when it had run clearly longer than the leader. */
    BEATEN,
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
    json.add("efficiency", efficiency.json());
    json.addProperty("note", note);
    json.addProperty("output", output);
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
            TrialEfficiency.of(json),
            json.get("note").getAsString(),
            json.get("output").getAsString());
    if (trial.round < 0
        || !Double.isFinite(Math.log(trial.seconds))
        || (trial.isOk() && !Double.isFinite(Math.log(trial.figure)))) {
      throw new IllegalArgumentException("a number is out of range");
    }
    return trial;
  }
}
