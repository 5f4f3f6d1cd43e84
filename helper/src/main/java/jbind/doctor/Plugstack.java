package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads plugstack.conf as Slurm does. */
final class Plugstack {
  /** {@code place} is the file and line that list it. */
  record Plugin(String place, boolean required, Path file, List<String> arguments) {
    boolean isNamed(String word) {
      return String.valueOf(file.getFileName()).contains(word);
    }
  }

  private final String pluginDir;
  private final Set<Path> seen = new HashSet<>();
  private final List<Plugin> plugins = new ArrayList<>();

  private Plugstack(String pluginDir) {
    this.pluginDir = pluginDir;
  }

  /** In the order in which they run. {@code pluginDir} is slurm.conf's PluginDir. */
  static List<Plugin> read(Path file, String pluginDir) throws IOException {
    Plugstack stack = new Plugstack(pluginDir);
    stack.include(file);
    return stack.plugins;
  }

  private void include(Path file) throws IOException {
    if (!Files.exists(file) || !seen.add(file.toRealPath())) {
      return;
    }
    List<String> lines = Contents.of(file).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      List<String> words =
          List.of(lines.get(i).replaceFirst("(?s)#.*", "").strip().split("[ \t]+", -1));
      String kind = words.size() < 2 ? "" : words.get(0);
      if (kind.equals("include")) {
        for (Path included : Glob.expand(file.resolveSibling(words.get(1)))) {
          include(included);
        }
      } else if (kind.equals("required") || kind.equals("optional")) {
        List<String> arguments = words.subList(2, words.size());
        String place = file + ":" + (i + 1);
        plugins.add(new Plugin(place, kind.equals("required"), locate(words.get(1)), arguments));
      }
    }
  }

  private Path locate(String name) {
    return Stream.of(pluginDir.split(":", -1))
        .map(directory -> Path.of(directory).resolve(name))
        .filter(file -> file.isAbsolute() && Files.exists(file))
        .findFirst()
        .orElse(Path.of(name));
  }
}
