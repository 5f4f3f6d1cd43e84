package jbind.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jbind.account.Account;
import jbind.account.Accounting;
import jbind.base.Limits;
import jbind.samples.NodeSamples;

/** The recent account of each profiled launch on this node, from the samples of its collector. */
final class LiveAccounts {
  private static final String TARGET = "/memfd:jbind-samples (deleted)";
  private static final double RECENT_SECONDS = 10;

  /** The collector makes a new file for each new state, so the file's key tells when to read. */
  private record Reading(Object fileKey, String launch, Account account) {}

  private final Path proc;
  private Map<Integer, Reading> readings = Map.of();

  LiveAccounts(Path proc) {
    this.proc = proc;
  }

  /** Any of the processes may be a collector. */
  Map<String, Account> of(Collection<Integer> processes, Set<String> launches) {
    Map<Integer, Reading> now = new HashMap<>();
    Map<String, Account> accounts = new TreeMap<>();
    for (int pid : processes) {
      read(pid).ifPresent(reading -> now.put(pid, reading));
    }
    readings = now;
    now.values().forEach(reading -> accounts.put(reading.launch, reading.account));
    accounts.keySet().retainAll(launches);
    return accounts;
  }

  private Optional<Reading> read(int pid) {
    Path file = proc.resolve(pid + "/fd/3");
    try {
      if (!Files.readSymbolicLink(file).toString().equals(TARGET)) {
        return Optional.empty();
      }
      Object key = Files.getAttribute(file, "fileKey");
      if (readings.containsKey(pid) && readings.get(pid).fileKey.equals(key)) {
        return Optional.of(readings.get(pid));
      }
      try (InputStream in = Files.newInputStream(file)) {
        NodeSamples node =
            NodeSamples.read(new String(in.readNBytes(Limits.FILE_BYTES), UTF_8)).node();
        if (node == null || node.ranks().isEmpty()) {
          return Optional.empty();
        }
        Accounting accounting = new Accounting();
        accounting.add(node.last(RECENT_SECONDS));
        return Optional.of(new Reading(key, node.launch(), accounting.account()));
      }
    } catch (IOException | InvalidPathException e) {
      // The process has ended, or is another user's.
      return Optional.empty();
    }
  }
}
