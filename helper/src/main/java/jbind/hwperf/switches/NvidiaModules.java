package jbind.hwperf.switches;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Loading and unloading NVIDIA's kernel module, and those that hold it. */
public record NvidiaModules(Host host, int seconds) {
  static final String DRIVER = "nvidia";

  /** Some of these hold the driver through symbol_get, which /proc/modules need not show. */
  private static final Set<String> KNOWN =
      Set.of(
          DRIVER,
          "nvidia_modeset",
          "nvidia_drm",
          "nvidia_uvm",
          "nvidia_peermem",
          "nv_peer_mem",
          "nvidia_fs",
          "nvidia_vgpu_vfio",
          "gdrdrv");

  /** The driver and the loaded modules that hold it, in the order in which they were loaded. */
  public List<String> loaded() throws IOException {
    Map<String, List<String>> users = new LinkedHashMap<>();
    for (String line : host.read("/proc/modules").split("\n", -1)) {
      String[] columns = line.split(" ", -1);
      if (columns.length > 3) {
        users.put(columns[0], List.of(columns[3].split(",", -1)));
      }
    }
    List<String> oldestFirst = new ArrayList<>(users.keySet());
    Collections.reverse(oldestFirst);
    Set<String> holders = new HashSet<>(KNOWN);
    for (String module : oldestFirst) {
      if (holders.contains(module)) {
        holders.addAll(users.get(module));
      }
    }
    oldestFirst.retainAll(holders);
    return oldestFirst;
  }

  /** Uses rmmod, because {@code modprobe -r} also takes away what the module depends on. */
  void unloadAll() throws IOException {
    List<String> newestFirst = loaded();
    Collections.reverse(newestFirst);
    for (String module : newestFirst) {
      host.run(seconds, "rmmod", module);
    }
  }

  void load(String module) throws IOException {
    if (!loaded().contains(module)) {
      host.run(seconds, "modprobe", module);
    }
  }

  /**
   * Loads the driver so that it shows these parameters. modprobe adds the site's own from
   * modprobe.d. Any that were given by hand show only as a difference, and take a second load.
   */
  void loadDriver(Map<String, String> wanted) throws IOException {
    List<String> command = new ArrayList<>(List.of("modprobe", DRIVER));
    command.add("NVreg_RestrictProfilingToAdminUsers=" + wanted.get(NvidiaDriver.ADMIN_ONLY));
    host.run(seconds, command.toArray(String[]::new));
    if (!differences(wanted).isEmpty()) {
      command.addAll(differences(wanted));
      unloadAll();
      host.run(seconds, command.toArray(String[]::new));
    }
    if (!differences(wanted).isEmpty()) {
      throw new IOException("the driver did not take " + String.join(" ", differences(wanted)));
    }
  }

  /** The wanted parameters that the driver does not show, as modprobe's arguments. */
  List<String> differences(Map<String, String> wanted) throws IOException {
    Map<String, String> found = new NvidiaDriver(host).parameters();
    List<String> differences = new ArrayList<>();
    wanted.forEach(
        (name, value) -> {
          if (!value.equals(found.get(name))) {
            boolean renamed = name.equals(NvidiaDriver.ADMIN_ONLY);
            differences.add(
                "NVreg_" + (renamed ? "RestrictProfilingToAdminUsers" : name) + "=" + value);
          }
        });
    return differences;
  }
}
