package jbind.tune;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import jbind.profile.Efficiency;

/** Reads and stores the three figures of MPI that tuning shows. */
public final class Efficiencies {
  private Efficiencies() {}

  /** Takes a job's summary or a saved trial, which have the same keys for these figures. */
  static Efficiency of(JsonElement holder) {
    return holder instanceof JsonObject all && all.get("efficiency") instanceof JsonObject json
        ? of(share(json, "load_balance"), share(json, "communication"), share(json, "parallel"))
        : Efficiency.UNKNOWN;
  }

  static Efficiency of(Double loadBalance, Double communication, Double parallel) {
    return new Efficiency(loadBalance, communication, parallel, null, null);
  }

  private static Double share(JsonObject json, String key) {
    double share =
        json.get(key) instanceof JsonPrimitive value && value.isNumber() ? value.getAsDouble() : -1;
    return share >= 0 && share <= 1 ? share : null;
  }

  static Efficiency mean(List<Trial> trials) {
    return of(
        mean(trials, Efficiency::loadBalance),
        mean(trials, Efficiency::communication),
        mean(trials, Efficiency::parallel));
  }

  private static Double mean(List<Trial> trials, Function<Efficiency, Double> part) {
    List<Double> known =
        trials.stream().map(Trial::efficiency).map(part).filter(Objects::nonNull).toList();
    return known.isEmpty() ? null : known.stream().mapToDouble(d -> d).sum() / known.size();
  }

  public static JsonElement json(Efficiency efficiency) {
    JsonObject json = new JsonObject();
    json.addProperty("load_balance", efficiency.loadBalance());
    json.addProperty("communication", efficiency.communication());
    json.addProperty("parallel", efficiency.parallel());
    return efficiency.equals(Efficiency.UNKNOWN) ? JsonNull.INSTANCE : json;
  }
}
