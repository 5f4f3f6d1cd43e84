package jbind.hwperf.flux;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;

/** Flux's R (RFC 20): a job's resources, or the inventory. */
record ResourceSet(JsonObject json) {
  /** Both cores and GPUs count, since another job could use the GPUs that this one lacks. */
  boolean holdsAllOf(ResourceSet inventory, int rank) {
    return !inventory.ids(rank, "core").isEmpty()
        && ids(rank, "core").containsAll(inventory.ids(rank, "core"))
        && ids(rank, "gpu").containsAll(inventory.ids(rank, "gpu"));
  }

  boolean hasProperty(int rank, String property) {
    JsonObject properties = json.getAsJsonObject("execution").getAsJsonObject("properties");
    return properties != null && properties.has(property) && lists(properties.get(property), rank);
  }

  private IdSet ids(int rank, String type) {
    List<IdSet> found = new ArrayList<>();
    for (JsonElement entry : json.getAsJsonObject("execution").getAsJsonArray("R_lite")) {
      JsonObject children = entry.getAsJsonObject().getAsJsonObject("children");
      if (lists(entry.getAsJsonObject().get("rank"), rank) && children.has(type)) {
        found.add(IdSet.parse(type, unbracketed(children.get(type))));
      }
    }
    return IdSet.union(found);
  }

  /** This does not use IdSet, since broker ranks can exceed its limit. */
  private static boolean lists(JsonElement ranks, int rank) {
    for (String range : unbracketed(ranks).split(",", -1)) {
      String[] ends = range.split("-", 2);
      if (!range.isEmpty()
          && Integer.parseInt(ends[0]) <= rank
          && rank <= Integer.parseInt(ends[ends.length - 1])) {
        return true;
      }
    }
    return false;
  }

  private static String unbracketed(JsonElement ids) {
    return ids.getAsString().replace("[", "").replace("]", "");
  }
}
