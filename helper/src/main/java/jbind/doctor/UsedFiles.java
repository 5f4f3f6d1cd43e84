package jbind.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of jbind that the schedulers are set up to run. Each scheduler's checks add to the
 * lists.
 */
record UsedFiles(List<Path> plugins, List<Path> hooks) {
  UsedFiles() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  List<Path> all() {
    return Stream.concat(plugins.stream(), hooks.stream()).toList();
  }
}
