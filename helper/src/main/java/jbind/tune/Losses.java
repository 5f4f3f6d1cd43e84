package jbind.tune;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jbind.account.Use;
import jbind.base.Amounts;

/**
 * The account of a trial, or the mean of several.
 *
 * @param shares of the uses that are known; empty if there was no profile
 */
public record Losses(Map<Use, Double> shares) {
  public static final Losses UNKNOWN = new Losses(Map.of());

  /** A shape that is this near the best has not lost, and a smaller difference explains nothing. */
  private static final double NOTABLE = 0.03;

  /** Takes a job's summary or a saved trial, which have the same key for this. */
  static Losses of(JsonElement holder) {
    Map<Use, Double> shares = new EnumMap<>(Use.class);
    if (holder instanceof JsonObject all && all.get("account") instanceof JsonObject json) {
      for (Use use : Use.values()) {
        if (json.get(use.word()) instanceof JsonPrimitive value
            && value.isNumber()
            && value.getAsDouble() >= 0
            && value.getAsDouble() <= 1) {
          shares.put(use, value.getAsDouble());
        }
      }
    }
    return shares.containsKey(Use.USEFUL) ? new Losses(shares) : UNKNOWN;
  }

  static Losses mean(List<Trial> trials) {
    List<Losses> known = trials.stream().map(Trial::losses).filter(Losses::isKnown).toList();
    Map<Use, Double> shares = new EnumMap<>(Use.class);
    known.forEach(
        each ->
            each.shares.forEach(
                (use, share) -> shares.merge(use, share / known.size(), Double::sum)));
    return new Losses(shares);
  }

  public boolean isKnown() {
    return !shares.isEmpty();
  }

  /** Null if it is not known. */
  public Double useful() {
    return shares.get(Use.USEFUL);
  }

  /**
   * The use that took most time beyond what it took in the best shape. {@code speed} is this
   * shape's over the best's. Empty if the difference is unknown or small.
   */
  String beyond(Losses best, double speed) {
    Use worst = null;
    double most = NOTABLE;
    for (Map.Entry<Use, Double> use : shares.entrySet()) {
      double more = use.getValue() - speed * best.shares.getOrDefault(use.getKey(), 1 / speed);
      if (more > most && use.getKey() != Use.UNEXPLAINED) {
        worst = use.getKey();
        most = more;
      }
    }
    if (worst == null || speed > 1 - NOTABLE) {
      return "";
    }
    return worst == Use.USEFUL
        ? "slower computing"
        : Amounts.percent(shares.get(worst)) + " " + worst.word();
  }

  public JsonElement json() {
    JsonObject json = new JsonObject();
    shares.forEach((use, share) -> json.addProperty(use.word(), share));
    return isKnown() ? json : JsonNull.INSTANCE;
  }
}
