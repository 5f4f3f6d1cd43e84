package jbind.doctor;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Flux on this node. Only {@link #holds} needs a broker. */
record FluxSite(Programs programs, Path flux) {
  /** /etc/flux, where Flux is packaged. */
  Path directory() throws IOException {
    return programs.host().path(programs.ask(flux, "config", "builtin", "confdir"));
  }

  /** The system instance's. */
  JsonObject config(Path directory) throws IOException {
    Path files = directory.resolve("system/conf.d");
    return Files.isDirectory(files)
        ? JsonParser.parseString(programs.ask(flux, "config", "get", "--config-path=" + files))
            .getAsJsonObject()
        : new JsonObject();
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
