package jbind.topology.read;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** procfs and sysfs. A file that is absent or hidden reads as empty. */
record SystemFiles(File root) {
  static final String PCI = "sys/bus/pci/devices/";

  /** For a topology that is not known to be this node's. */
  static final SystemFiles NONE = new SystemFiles(null);

  /** The numbers of a directory's entries that are {@code prefix} and a number, ascending. */
  List<Integer> numbered(String directory, String prefix) {
    List<Integer> numbers = new ArrayList<>();
    for (String name : list(directory)) {
      if (Names.number(name, prefix) >= 0) {
        numbers.add(Names.number(name, prefix));
      }
    }
    numbers.sort(null);
    return numbers;
  }

  List<String> list(String directory) {
    String[] names = root == null ? null : new File(root, directory).list();
    return names == null ? List.of() : List.of(names);
  }

  Map<String, String> pairs(String file, char separator) {
    Map<String, String> pairs = new TreeMap<>();
    for (String line : read(file).split("\n", -1)) {
      int at = line.indexOf(separator);
      if (at > 0) {
        pairs.put(line.substring(0, at), line.substring(at + 1).strip());
      }
    }
    return pairs;
  }

  boolean canRead(String file) {
    return root != null && new File(root, file).canRead();
  }

  String read(String file) {
    if (root == null) {
      return "";
    }
    try (InputStream in = Files.newInputStream(new File(root, file).toPath())) {
      return new String(in.readNBytes(1 << 16), StandardCharsets.US_ASCII);
    } catch (IOException e) {
      return "";
    }
  }

  /** The last part of what a symbolic link points to. */
  String target(String link) {
    try {
      return canRead(link) ? new File(root, link).getCanonicalFile().getName() : "";
    } catch (IOException e) {
      return "";
    }
  }
}
