package jbind.doctor;

import static jbind.doctor.DottedKeys.array;
import static jbind.doctor.DottedKeys.at;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.stream.Stream;
import jbind.hwperf.switches.Host;

/** Whether the broker can start its hooks. A prolog that cannot start drains the node. */
record FluxCommandCheck(FluxSite flux, JsonObject config) {
  private static final List<String> IMP_PATH = List.of("/usr/sbin", "/usr/bin", "/sbin", "/bin");

  void run(Reporter report) throws IOException {
    List<String> tables =
        Stream.of("job-manager.prolog", "job-manager.epilog", "job-manager.housekeeping")
            .filter(table -> !at(config, table).isJsonNull())
            .toList();
    boolean startable = !tables.isEmpty();
    for (String table : tables) {
      startable &= confirmStartable(table, report);
    }
    if (!startable) {
      return;
    }
    if (!at(config, "exec.imp").isJsonNull()
        && IMP_PATH.stream().noneMatch(directory -> host().exists(directory + "/flux"))) {
      report.warning(
          "the hooks need flux, and it is not on the PATH that the IMP gives them",
          "ln -s " + flux.flux() + " /usr/bin/");
    } else {
      report.ok("the broker can start the hooks");
    }
  }

  private boolean confirmStartable(String table, Reporter report) throws IOException {
    JsonArray command = array(config, table + ".command");
    JsonElement program = command.isEmpty() ? at(config, "exec.imp") : command.get(0);
    if (program.isJsonNull()) {
      report.error(
          table + " has no command, and there is no exec.imp to run in its place",
          "set exec.imp to the full path of flux-imp");
      return false;
    }
    if (!brokerFinds(program.getAsString())) {
      report.error(
          "the broker cannot find or run %s for %s".formatted(program.getAsString(), table),
          command.isEmpty()
              ? "set exec.imp to the full path of flux-imp"
              : "give its full path, or leave command out so that Flux runs exec.imp");
      return false;
    }
    return true;
  }

  /** The broker has systemd's PATH and the directory of flux, whatever the caller's PATH is. */
  private boolean brokerFinds(String program) throws IOException {
    if (program.startsWith("/")) {
      return isProgram(host().path(program));
    }
    return !program.contains("/")
        && (host().find(program).isPresent() || isProgram(flux.flux().resolveSibling(program)));
  }

  /** The mode decides, since a site may let only Flux's group run the IMP. */
  private static boolean isProgram(Path file) throws IOException {
    return Files.isRegularFile(file)
        && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
  }

  private Host host() {
    return flux.programs().host();
  }
}
