package jbind.hwperf.switches;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.os.Ownership;

/** An object in the journal. Reading a field that is missing or of another type throws. */
public record JournalFields(JsonObject json) {
  static JournalFields ofKind(String kind) {
    return new JournalFields(new JsonObject()).with("kind", kind);
  }

  public JournalFields with(String key, String text) {
    json.addProperty(key, text);
    return this;
  }

  /** Numbers are unsigned, as user and group ids are. */
  public JournalFields with(String key, int number) {
    json.addProperty(key, Integer.toUnsignedLong(number));
    return this;
  }

  public JournalFields with(String key, boolean flag) {
    json.addProperty(key, flag);
    return this;
  }

  public JournalFields with(String key, List<String> texts) {
    JsonArray array = new JsonArray();
    texts.forEach(array::add);
    json.add(key, array);
    return this;
  }

  public JournalFields with(String key, Map<String, String> pairs) {
    JsonObject object = new JsonObject();
    pairs.forEach(object::addProperty);
    json.add(key, object);
    return this;
  }

  public JournalFields with(Ownership was) {
    return with("uid", was.uid())
        .with("gid", was.gid())
        .with("mode", Integer.toOctalString(was.mode()));
  }

  public String text(String key) {
    return get(key).getAsString();
  }

  public int number(String key) {
    return Integer.parseUnsignedInt(text(key));
  }

  public boolean flag(String key) {
    return get(key).getAsBoolean();
  }

  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (JsonElement text : get(key).getAsJsonArray()) {
      texts.add(text.getAsString());
    }
    return texts;
  }

  Map<String, String> pairs(String key) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (Map.Entry<String, JsonElement> pair : get(key).getAsJsonObject().entrySet()) {
      pairs.put(pair.getKey(), pair.getValue().getAsString());
    }
    return pairs;
  }

  Ownership ownership() {
    return new Ownership(number("uid"), number("gid"), Integer.parseInt(text("mode"), 8));
  }

  public JsonElement get(String key) {
    if (!json.has(key)) {
      throw new IllegalArgumentException("'" + key + "' is missing");
    }
    return json.get(key);
  }
}
