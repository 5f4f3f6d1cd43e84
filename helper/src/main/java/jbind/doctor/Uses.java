package jbind.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files of jbind's that the schedulers turn out to run. Their checks add to the lists. */
record Uses(List<Path> plugins, List<Path> hooks) {
  Uses() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  List<Path> all() {
    return Stream.concat(plugins.stream(), hooks.stream()).toList();
  }
}
