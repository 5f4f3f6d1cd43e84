package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** jbind's two hooks, and how to know them among a scheduler's scripts. */
enum Hook {
  PROLOG,
  EPILOG;

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  Path under(Path prefix) {
    return prefix.resolve("libexec/jbind/" + word());
  }

  /**
   * The scripts that are this hook, link to it or call it. A link counts even if its target is
   * gone.
   */
  List<Path> among(List<Path> scripts) throws IOException {
    String ending = "jbind/" + word();
    List<Path> found = new ArrayList<>();
    for (Path script : scripts) {
      Path target = Files.isSymbolicLink(script) ? Files.readSymbolicLink(script) : script;
      if (target.endsWith(ending)
          || Contents.mentions(script, ending)
          || Contents.mentions(script, "hwperf " + word())) {
        found.add(script);
      }
    }
    return found;
  }

  /**
   * Reports an error for each script that the scheduler cannot run, and returns whether it can run
   * all.
   */
  boolean confirmRunnable(List<Path> scripts, Path prefix, Reporter report) {
    List<Path> broken = scripts.stream().filter(script -> !Files.isExecutable(script)).toList();
    for (Path script : broken) {
      report.error(
          script + " is missing or not executable",
          "make it executable, or use " + under(prefix) + " in its place");
    }
    return broken.isEmpty();
  }
}
