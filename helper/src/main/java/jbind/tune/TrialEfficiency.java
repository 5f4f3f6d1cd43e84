package jbind.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import jbind.base.Limits;

/** What the option profile says of a trial. Each figure is from 0 to 1, or NaN if it is unknown. */
public record TrialEfficiency(double loadBalance, double communication, double parallel) {
  static final TrialEfficiency UNKNOWN = new TrialEfficiency(Double.NaN, Double.NaN, Double.NaN);

  /** A smaller loss explains nothing. */
  private static final double NOTABLE = 0.97;

  /** The figure of a trial holds without its profile, so a missing or damaged one is unknown. */
  static TrialEfficiency read(Path summary) {
    try (InputStream in = Files.newInputStream(summary)) {
      return of(JsonParser.parseString(new String(in.readNBytes(Limits.FILE_BYTES), UTF_8)));
    } catch (IOException | JsonParseException e) {
      return UNKNOWN;
    }
  }

  static TrialEfficiency of(JsonElement holder) {
    return holder instanceof JsonObject all && all.get("efficiency") instanceof JsonObject json
        ? new TrialEfficiency(
            share(json, "load_balance"), share(json, "communication"), share(json, "parallel"))
        : UNKNOWN;
  }

  private static double share(JsonObject json, String key) {
    double share =
        json.get(key) instanceof JsonPrimitive value && value.isNumber()
            ? value.getAsDouble()
            : Double.NaN;
    return share >= 0 && share <= 1 ? share : Double.NaN;
  }

  static TrialEfficiency mean(List<Trial> trials) {
    return new TrialEfficiency(
        mean(trials, TrialEfficiency::loadBalance),
        mean(trials, TrialEfficiency::communication),
        mean(trials, TrialEfficiency::parallel));
  }

  private static double mean(List<Trial> trials, ToDoubleFunction<TrialEfficiency> part) {
    return trials.stream()
        .map(Trial::efficiency)
        .mapToDouble(part)
        .filter(Double::isFinite)
        .average()
        .orElse(Double.NaN);
  }

  public boolean isKnown() {
    return !equals(UNKNOWN);
  }

  /**
   * The largest of the three factors of a shape's speed, as a share of the best's. What balance and
   * communication do not explain went into computing. Empty if that is unknown or small.
   */
  String lossAgainst(TrialEfficiency best, double speed) {
    double balance = loadBalance / best.loadBalance;
    double messages = communication / best.communication;
    double computing = speed / (balance * messages);
    double worst = Math.min(computing, Math.min(balance, messages));
    if (Double.isNaN(worst) || worst > NOTABLE || speed > NOTABLE) {
      return "";
    }
    return worst == balance
        ? "uneven work"
        : worst == messages ? "more time in MPI" : "slower computing";
  }

  public JsonElement json() {
    JsonObject json = new JsonObject();
    json.addProperty("load_balance", Double.isNaN(loadBalance) ? null : loadBalance);
    json.addProperty("communication", Double.isNaN(communication) ? null : communication);
    json.addProperty("parallel", Double.isNaN(parallel) ? null : parallel);
    return isKnown() ? json : JsonNull.INSTANCE;
  }
}
