package jbind.doctor;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The Flux on this node. Only {@link #holds} needs a broker. */
record FluxSite(Programs programs, Path flux) {
  /** /etc/flux, where Flux is packaged. */
  Path directory() throws IOException {
    return programs.host().path(programs.ask(flux, "config", "builtin", "confdir"));
  }

  /** The system instance's. */
  JsonObject config(Path directory) throws IOException {
    Path files = directory.resolve("system/conf.d");
    return Files.isDirectory(files) ? read(files) : new JsonObject();
  }

  /** What each file of {@link #config} says by itself, in the order that Flux reads them. */
  SortedMap<Path, JsonObject> files(Path directory) throws IOException {
    SortedMap<Path, JsonObject> files = new TreeMap<>();
    for (Path file : Glob.expand(directory.resolve("system/conf.d/*.toml"))) {
      files.put(file, read(file));
    }
    return files;
  }

  private JsonObject read(Path path) throws IOException {
    return JsonParser.parseString(programs.ask(flux, "config", "get", "--config-path=" + path))
        .getAsJsonObject();
  }

  boolean listsThisHost(String hostlist) throws IOException {
    String host = programs.host().read("/proc/sys/kernel/hostname");
    String hosts = programs.ask(flux, "hostlist", "--expand", "--delimiter=,", hostlist);
    return List.of(hosts.split(",", -1)).stream()
        .anyMatch(name -> host.equals(name) || host.startsWith(name + "."));
  }

  boolean holds(String job) throws IOException {
    String state =
        programs.askUnless(job + " unknown", flux, "jobs", "--no-header", "--format={state}", job);
    return state.equals("RUN") || state.equals("CLEANUP");
  }
}
