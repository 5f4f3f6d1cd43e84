package jbind.render;

import static jbind.render.ReportFormats.exact;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import jbind.hours.HoursByName;
import jbind.hours.HoursByUse;
import jbind.hours.NodeBlame;
import jbind.hours.Resource;
import jbind.hours.SiteHours;

/** A site's hours as JSON, with every user, program and node. */
public final class HoursJson {
  private HoursJson() {}

  public static void print(SiteHours site, PrintWriter out) throws IOException {
    JsonWriter json = new JsonWriter(out).beginObject();
    for (Resource resource : Resource.values()) {
      json.name(resource.word().toLowerCase(Locale.ROOT) + "_hours").beginObject();
      figures(json, site.total(resource), resource);
      for (HoursByName ranking : site.rankings()) {
        ranking(json, ranking, resource);
      }
      json.endObject();
    }
    json.name("slow_nodes").beginArray();
    for (Map.Entry<String, NodeBlame> slow : site.slowNodes().entrySet()) {
      NodeBlame node = slow.getValue();
      json.beginObject().name("name").value(slow.getKey());
      json.name("jobs").value(node.jobs()).name("blamed_jobs").value(node.blamedJobs());
      json.name("users").value(node.users()).name("agreeing_users").value(node.agreeingUsers());
      json.endObject();
    }
    json.endArray().name("warnings").beginArray();
    for (String warning : site.warnings()) {
      json.value(warning);
    }
    json.endArray().endObject().flush();
    out.println();
  }

  private static void ranking(JsonWriter json, HoursByName ranking, Resource resource)
      throws IOException {
    json.name(ranking.kind() + "s").beginArray();
    for (HoursByName.Ranked row : ranking.byLoss(resource)) {
      json.beginObject().name("name").value(row.name());
      figures(json, row.hours().of(resource), resource);
      json.endObject();
    }
    HoursByUse remainder = ranking.remainder().of(resource);
    if (remainder.jobs() > 0) {
      json.beginObject().name("name").nullValue();
      figures(json, remainder, resource);
      json.endObject();
    }
    json.endArray();
  }

  private static void figures(JsonWriter json, HoursByUse hours, Resource resource)
      throws IOException {
    json.name("jobs").value(hours.jobs()).name("held").jsonValue(exact(hours.held()));
    json.name("lost").jsonValue(exact(hours.lost())).name("main_cause").value(hours.mainCause());
    json.name("causes").beginObject();
    for (String cause : resource.causes()) {
      json.name(cause).jsonValue(exact(hours.lostTo(cause)));
    }
    json.endObject();
  }
}
