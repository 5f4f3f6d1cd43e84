package jbind.hwperf.switches;

import com.google.gson.JsonObject;
import java.io.IOException;

/** A sysctl or sysfs value. Where {@code open} is empty, it is only saved and restored. */
public record KernelValue(String file, String was, String open) implements Switch {
  static final String KIND = "value";

  static KernelValue parse(JournalFields entry) {
    return new KernelValue(entry.text("file"), entry.text("was"), entry.text("open"));
  }

  @Override
  public void open(Host host) throws IOException {
    if (!open.isEmpty()) {
      set(host, open);
    }
  }

  /**
   * A missing file needs no restoring: its driver was unloaded, and will come back with the
   * default.
   */
  @Override
  public void restore(Host host) throws IOException {
    if (host.exists(file)) {
      set(host, was);
    }
  }

  private void set(Host host, String value) throws IOException {
    if (!holds(host, value)) {
      host.write(file, value);
      if (!holds(host, value)) {
        throw new IOException(file + " did not take the value " + value);
      }
    }
  }

  /** The kernel prints several numbers with tabs between them. */
  private boolean holds(Host host, String value) throws IOException {
    return host.read(file).replace('\t', ' ').equals(value.replace('\t', ' '));
  }

  @Override
  public String name() {
    return file;
  }

  @Override
  public String change() {
    return open.isEmpty() ? "saved as " + was : was + " -> " + open;
  }

  @Override
  public JsonObject json() {
    return JournalFields.ofKind(KIND).with("file", file).with("was", was).with("open", open).json();
  }
}
