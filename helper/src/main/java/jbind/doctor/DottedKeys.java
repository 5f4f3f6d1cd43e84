package jbind.doctor;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;

/** Looks up keys such as {@code job-manager.prolog.command} in Flux's configuration. */
final class DottedKeys {
  private DottedKeys() {}

  static JsonArray array(JsonElement json, String key) {
    return at(json, key) instanceof JsonArray array ? array : new JsonArray();
  }

  /** JSON's null where there is none. */
  static JsonElement at(JsonElement json, String key) {
    JsonElement found = json;
    for (String name : key.split("\\.", -1)) {
      found =
          found instanceof JsonObject table && table.has(name)
              ? table.get(name)
              : JsonNull.INSTANCE;
    }
    return found;
  }
}
