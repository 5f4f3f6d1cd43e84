package jbind.measure;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import jbind.os.Procfs;
import jbind.topology.Core;

/**
 * Gives the counters that cores share to the first rank that asks, for as long as it runs. A claim
 * is a link in the output folder that names the rank's process, since making one is atomic on any
 * file system.
 */
record SharedCounters(Path output, String host, Procfs procfs, int process) {
  /** The sockets and caches whose counters the cores would use. */
  static List<String> parts(List<Counter> shared, List<Core> cores) {
    SortedSet<String> parts = new TreeSet<>();
    for (Counter counter : shared) {
      for (Core core : cores) {
        parts.add(counter.isOfCache() ? "cache" + core.cache() : "socket" + core.socket());
      }
    }
    return List.copyOf(parts);
  }

  /** LIKWID programs all that a rank's CPUs reach, so a rank gets all of its parts or none. */
  boolean claim(List<String> parts) throws IOException {
    List<Path> claims = new ArrayList<>();
    for (String part : parts) {
      Path claim = claim(part);
      if (claim == null) {
        for (Path taken : claims) {
          Files.delete(taken);
        }
        return false;
      }
      claims.add(claim);
    }
    return true;
  }

  /** Null if a running rank has the part. The claims of ranks that have ended are passed over. */
  private Path claim(String part) throws IOException {
    Files.createDirectories(output);
    for (int turn = 0; ; turn++) {
      Path link = output.resolve(("." + host + "." + part + "." + turn).replace('/', '_'));
      try {
        return Files.createSymbolicLink(link, Path.of(nameOf(process)));
      } catch (FileAlreadyExistsException e) {
        try {
          String owner = Files.readSymbolicLink(link).toString();
          if (owner.equals(nameOf(Integer.parseInt(owner.split("-", -1)[0])))) {
            return owner.equals(nameOf(process)) ? link : null;
          }
        } catch (NoSuchFileException givenUp) {
          turn--;
        }
      }
    }
  }

  private String nameOf(int pid) {
    return pid + "-" + procfs.stat(pid).map(Procfs.Stat::started).orElse(-1L);
  }
}
