package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jbind.doctor.Finding.Severity;
import jbind.os.Ownership;

/**
 * Root runs the plugin, the hooks and Java, so only root may be able to change them. Plans are made
 * as the user, so everyone must be able to read the installation.
 */
final class OwnershipCheck {
  private static final List<String> INSTALLED =
      List.of("bin/jbind", "bin/jbind-exec", "lib/jbind", "libexec/jbind", "share/jbind");
  private static final int STICKY = 01000;
  private static final int MOST_NAMED = 5;

  private final Path prefix;
  private final List<Path> used;

  /** {@code used} are the files that a scheduler is set up to run. */
  OwnershipCheck(Path prefix, List<Path> used) {
    this.prefix = prefix;
    this.used = used;
  }

  void run(Reporter report) throws IOException {
    List<Path> installed = installed();
    List<Path> exposed = new ArrayList<>();
    for (Path path : withDirectories(Stream.concat(installed.stream(), used.stream()).toList())) {
      Ownership found = Ownership.of(path);
      boolean guarded = Files.isDirectory(path) && (found.mode() & STICKY) != 0;
      if (found.uid() != 0 || ((found.mode() & 022) != 0 && !guarded)) {
        exposed.add(path);
      }
    }
    List<Path> hidden = new ArrayList<>();
    for (Path path : withDirectories(installed)) {
      if ((Ownership.of(path).mode() & (Files.isDirectory(path) ? 01 : 04)) == 0) {
        hidden.add(path);
      }
    }
    Severity level = used.isEmpty() ? Severity.WARNING : Severity.ERROR;
    if (!exposed.isEmpty()) {
      report.add(
          level,
          "others than root can change " + named(exposed),
          "chown root and chmod go-w each, since a scheduler runs jbind as root");
    }
    if (!hidden.isEmpty()) {
      report.add(level, "users cannot read " + named(hidden), "chmod a+rX each");
    }
    if (exposed.isEmpty() && hidden.isEmpty()) {
      report.ok("only root can change jbind in " + prefix + ", and everyone can read it");
    }
  }

  private List<Path> installed() throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : INSTALLED) {
      if (Files.exists(prefix.resolve(name))) {
        try (Stream<Path> tree = Files.walk(prefix.resolve(name))) {
          // Without the scratch directory of a make-archive that is at work.
          tree.filter(file -> !file.toString().contains("/lib/jbind/archive.")).forEach(files::add);
        }
      }
    }
    return files;
  }

  /** Whoever can write a directory on the way to a file, or to a link's target, can replace it. */
  private static Set<Path> withDirectories(List<Path> files) throws IOException {
    Set<Path> all = new TreeSet<>();
    for (Path file : files) {
      for (Path step = file; step != null && Files.exists(step); step = step.getParent()) {
        Path real = step.toRealPath();
        while (real != null && all.add(real)) {
          real = real.getParent();
        }
      }
    }
    return all;
  }

  private static String named(List<Path> paths) {
    List<String> first = paths.stream().limit(MOST_NAMED).map(Path::toString).toList();
    int more = paths.size() - first.size();
    return String.join(", ", first) + (more == 0 ? "" : " and " + more + " more");
  }
}
