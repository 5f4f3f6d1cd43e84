package jbind.doctor;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The file name patterns of the schedulers' configurations. */
final class Glob {
  private Glob() {}

  /** What an absolute pattern matches, in alphabetical order, with links that dangle. */
  static List<Path> expand(Path pattern) throws IOException {
    List<Path> found = List.of(pattern.getRoot());
    for (Path name : pattern) {
      List<Path> deeper = new ArrayList<>();
      for (Path directory : found) {
        deeper.addAll(matches(directory, name.toString()));
      }
      found = deeper;
    }
    return found.stream().sorted().toList();
  }

  private static List<Path> matches(Path directory, String name) throws IOException {
    if (!name.matches(".*[*?\\[].*") || !Files.isDirectory(directory)) {
      Path file = directory.resolve(name);
      return Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? List.of(file) : List.of();
    }
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, name)) {
      for (Path entry : entries) {
        if (name.startsWith(".") || !entry.getFileName().toString().startsWith(".")) {
          files.add(entry);
        }
      }
    }
    return files;
  }
}
