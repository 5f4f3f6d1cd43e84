package jbind.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import jbind.binding.Binding;
import jbind.placement.Plan;
import jbind.placement.Rank;
import jbind.variables.Exports;

/** A plan as one line of JSON. Programs read this: add keys, and change none. */
public final class PlanJson {
  private PlanJson() {}

  public static String of(Binding binding) throws IOException {
    StringWriter text = new StringWriter();
    JsonWriter json = new JsonWriter(text);
    json.beginObject().name("ranks").beginArray();
    for (Rank rank : binding.ranks()) {
      write(json, rank, binding.exports(rank));
    }
    json.endArray().name("warnings").beginArray();
    for (Plan.Warning warning : binding.warnings()) {
      json.value(warning.text());
    }
    json.endArray().name("memory_policy").value(binding.memoryPolicy());
    json.name("off").value(binding.options().isOff()).endObject();
    return text.toString();
  }

  private static void write(JsonWriter json, Rank rank, Exports exports) throws IOException {
    json.beginObject().name("rank").value(rank.index());
    json.name("cpus").value(rank.cpus().toString()).name("threads").value(rank.threads());
    json.name("gpus").beginArray();
    for (int gpu : rank.gpuIndices()) {
      json.value(gpu);
    }
    write(json.endArray().name("nics"), rank.nicNames());
    json.name("mems").value(rank.mems().toString()).name("env").beginObject();
    for (Map.Entry<String, String> variable : exports.toSet().entrySet()) {
      json.name(variable.getKey()).value(variable.getValue());
    }
    write(json.endObject().name("unset"), exports.toUnset());
    json.endObject();
  }

  private static void write(JsonWriter json, List<String> strings) throws IOException {
    json.beginArray();
    for (String string : strings) {
      json.value(string);
    }
    json.endArray();
  }
}
