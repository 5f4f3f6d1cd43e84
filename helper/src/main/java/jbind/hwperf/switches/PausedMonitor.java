package jbind.hwperf.switches;

import com.google.gson.JsonObject;
import java.io.IOException;

/** A collector that the site's own shell commands pause and resume. */
public record PausedMonitor(String pause, String resume, int seconds) implements Switch {
  static final String KIND = "monitor";

  static PausedMonitor parse(JournalFields entry) {
    return new PausedMonitor(entry.text("pause"), entry.text("resume"), entry.number("seconds"));
  }

  @Override
  public void open(Host host) throws IOException {
    host.run(seconds, "/bin/sh", "-c", pause);
  }

  @Override
  public void restore(Host host) throws IOException {
    host.run(seconds, "/bin/sh", "-c", resume);
  }

  @Override
  public String name() {
    return "monitoring";
  }

  @Override
  public String change() {
    return "paused by " + pause;
  }

  @Override
  public JsonObject json() {
    return JournalFields.ofKind(KIND)
        .with("pause", pause)
        .with("resume", resume)
        .with("seconds", seconds)
        .json();
  }
}
