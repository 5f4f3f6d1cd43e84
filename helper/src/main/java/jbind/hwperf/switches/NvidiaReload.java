package jbind.hwperf.switches;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.policy.Settings;

/**
 * Reloads NVIDIA's driver with profiling open to all, for drivers without capability devices.
 *
 * @param parameters as the driver showed them before the grant
 * @param modules in the order in which they load
 * @param services those that ran, in the order in which they start
 * @param after the site's shell command, or empty
 */
public record NvidiaReload(
    Map<String, String> parameters,
    List<String> modules,
    List<String> services,
    String after,
    int seconds)
    implements Switch {
  static final String KIND = "nvidia-reload";

  static NvidiaReload read(Host host, Settings.Nvidia site, int seconds) throws IOException {
    return new NvidiaReload(
        new NvidiaDriver(host).parameters(),
        new NvidiaModules(host, seconds).loaded(),
        Unit.running(host, site.services(), seconds),
        site.afterReload(),
        seconds);
  }

  static NvidiaReload parse(JournalFields entry) {
    return new NvidiaReload(
        entry.pairs("parameters"),
        entry.texts("modules"),
        entry.texts("services"),
        entry.text("after"),
        entry.number("seconds"));
  }

  /** Refuses a reload that would lose something for good. */
  void confirmSafe(Host host) throws IOException {
    if (new NvidiaDriver(host).usesMig(seconds)) {
      throw new Refusal("reloading NVIDIA's driver would undo MIG; ask for hwperf=cpu instead");
    }
    for (String module : modules) {
      host.ask(seconds, Map.of(), "modprobe", "--show-depends", module).check();
    }
  }

  NvidiaReload withAdminOnly(String value) {
    Map<String, String> changed = new LinkedHashMap<>(parameters);
    changed.put(NvidiaDriver.ADMIN_ONLY, value);
    return new NvidiaReload(changed, modules, services, after, seconds);
  }

  @Override
  public void open(Host host) throws IOException {
    withAdminOnly("0").restore(host);
  }

  /** Modules and services are brought back even if the driver could not be reloaded. */
  @Override
  public void restore(Host host) throws IOException {
    NvidiaModules kernel = new NvidiaModules(host, seconds);
    Failures failures = new Failures();
    failures.attempt(() -> reloadIfDifferent(host, kernel));
    // Another module would pull the driver in with whatever parameters modprobe.d gives it.
    if (kernel.loaded().contains(NvidiaModules.DRIVER)) {
      for (String module : modules) {
        failures.attempt(module + " is not loaded", () -> kernel.load(module));
      }
      for (String service : services) {
        failures.attempt(service + " is stopped", () -> new Unit(service, seconds).restore(host));
      }
      if (!after.isEmpty()) {
        failures.attempt(() -> host.run(seconds, "/bin/sh", "-c", after));
      }
    } else {
      failures.add("not loaded: " + modules + ", stopped: " + services);
    }
    failures.throwIfAny();
  }

  private void reloadIfDifferent(Host host, NvidiaModules kernel) throws IOException {
    if (!kernel.differences(parameters).isEmpty()) {
      for (int i = services.size() - 1; i >= 0; i--) {
        new Unit(services.get(i), seconds).open(host);
      }
      kernel.unloadAll();
      kernel.loadDriver(parameters);
    }
  }

  @Override
  public String name() {
    return "NVIDIA's driver";
  }

  @Override
  public String change() {
    return "reloaded with profiling open; modules " + modules + ", services " + services;
  }

  @Override
  public JsonObject json() {
    return JournalFields.ofKind(KIND)
        .with("parameters", parameters)
        .with("modules", modules)
        .with("services", services)
        .with("after", after)
        .with("seconds", seconds)
        .json();
  }
}
