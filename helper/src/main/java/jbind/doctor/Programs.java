package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.hwperf.switches.Host;
import jbind.os.Command;

/** The outside programs that the checks ask, each within {@code seconds}. */
record Programs(Host host, Map<String, String> variables, int seconds) {
  /** Only these variables are passed on, since others, such as SQUEUE_USERS, change the answers. */
  private static final List<String> PASSED = List.of("SLURM_CONF", "FLUX_URI", "LD_LIBRARY_PATH");

  /** On PATH, or in the system's directories, since a health check may have no PATH. */
  Optional<Path> find(String program) {
    for (String directory : variable("PATH").split(":", -1)) {
      Path candidate = Path.of(directory, program);
      if (candidate.isAbsolute() && Files.isExecutable(candidate)) {
        return Optional.of(candidate);
      }
    }
    return host.find(program);
  }

  /** Empty if it is not set. */
  String variable(String name) {
    return variables.getOrDefault(name, "");
  }

  /** The output of a program that must succeed. */
  String ask(Path program, String... arguments) throws IOException {
    return run(program, arguments).check().output();
  }

  /** The same, but empty where the program fails with this complaint. */
  String askUnless(String complaint, Path program, String... arguments) throws IOException {
    Command.Result result = run(program, arguments);
    try {
      return result.check().output();
    } catch (IOException e) {
      if (e.getMessage().contains(complaint)) {
        return "";
      }
      throw e;
    }
  }

  private Command.Result run(Path program, String... arguments) throws IOException {
    Map<String, String> passed = new HashMap<>(variables);
    passed.keySet().retainAll(PASSED);
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, program.toString());
    return host.ask(seconds, passed, command.toArray(String[]::new));
  }
}
