package jbind.hwperf.grant;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.JournalFields;
import jbind.hwperf.switches.Switch;

/**
 * One grant, with the old state of each switch that it may have touched. This is a stored format,
 * described in docs/hwperf-journal.md: every later release must read what this one writes.
 *
 * @param complete false while a grant or revocation is under way, and after one was cut short
 */
record Journal(
    String job,
    int uid,
    Scope scope,
    Settings.Holders holders,
    boolean complete,
    List<Switch> switches) {
  private static final int VERSION = 1;

  Journal with(Switch next) {
    List<Switch> longer = new ArrayList<>(switches);
    longer.add(next);
    return new Journal(job, uid, scope, holders, complete, longer);
  }

  Journal withComplete(boolean now) {
    return new Journal(job, uid, scope, holders, now, switches);
  }

  /** An epilog leaves another job's grant alone, unless the hook that worked on it died. */
  boolean endsWith(String endedJob) {
    return job.equals(endedJob) || !complete;
  }

  String text() {
    JsonArray entries = new JsonArray();
    for (Switch entry : switches) {
      entries.add(entry.json());
    }
    JsonObject json =
        new JournalFields(new JsonObject())
            .with("version", VERSION)
            .with("job", job)
            .with("uid", uid)
            .with("scope", scope.word())
            .with("holders", holders.name().toLowerCase(Locale.ROOT))
            .with("complete", complete)
            .json();
    json.add("switches", entries);
    return json + "\n";
  }

  /** Throws an unchecked exception unless the text is a whole journal. */
  static Journal parse(String text) {
    JsonElement json = JsonParser.parseString(text);
    if (!json.isJsonObject()) {
      throw new IllegalArgumentException("not a JSON object");
    }
    JournalFields top = new JournalFields(json.getAsJsonObject());
    if (top.number("version") != VERSION) {
      throw new IllegalArgumentException("unknown version " + top.number("version"));
    }
    List<Switch> switches = new ArrayList<>();
    for (JsonElement entry : top.get("switches").getAsJsonArray()) {
      switches.add(Switch.parse(new JournalFields(entry.getAsJsonObject())));
    }
    return new Journal(
        top.text("job"),
        top.number("uid"),
        Scope.parse(top.text("scope")),
        Settings.Holders.valueOf(top.text("holders").toUpperCase(Locale.ROOT)),
        top.flag("complete"),
        switches);
  }

  /** For messages. */
  String grantee() {
    return "job=" + job + " uid=" + Integer.toUnsignedString(uid) + " scope=" + scope.word();
  }
}
