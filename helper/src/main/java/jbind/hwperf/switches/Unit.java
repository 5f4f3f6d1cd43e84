package jbind.hwperf.switches;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A systemd unit that ran before the grant, and is stopped during it. */
public record Unit(String unit, int seconds) implements Switch {
  static final String KIND = "unit";

  private static final List<String> RUNNING = List.of("active", "activating", "reloading");

  /** Those of the units that run now. */
  static List<String> running(Host host, List<String> units, int seconds) throws IOException {
    List<String> running = new ArrayList<>();
    if (!units.isEmpty() && host.find("systemctl").isPresent()) {
      for (String unit : units) {
        if (new Unit(unit, seconds).runs(host)) {
          running.add(unit);
        }
      }
    }
    return running;
  }

  static Unit parse(JournalFields entry) {
    return new Unit(entry.text("unit"), entry.number("seconds"));
  }

  @Override
  public void open(Host host) throws IOException {
    host.run(seconds, "systemctl", "stop", unit);
    if (runs(host)) {
      throw new IOException(unit + " did not stop");
    }
  }

  @Override
  public void restore(Host host) throws IOException {
    host.run(seconds, "systemctl", "start", unit);
    if (!runs(host)) {
      throw new IOException(unit + " did not start");
    }
  }

  private boolean runs(Host host) throws IOException {
    return RUNNING.contains(host.ask(seconds, Map.of(), "systemctl", "is-active", unit).output());
  }

  @Override
  public String name() {
    return "unit " + unit;
  }

  @Override
  public String change() {
    return "stopped";
  }

  @Override
  public JsonObject json() {
    return JournalFields.ofKind(KIND).with("unit", unit).with("seconds", seconds).json();
  }
}
