package jbind.lease;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import jbind.os.Ownership;

/**
 * A user's leases on this node, granted and waiting, in the order of their arrival.
 *
 * <p>Byte 0 of the lock file guards the book. A waiting JVM also locks the byte at its holder's
 * process number, so that those behind it can sleep until it leaves the queue.
 */
final class LeaseBook implements Closeable {
  private static final String VARIABLE = "JBIND_LEASE_DIR";

  private final Path file;
  private final FileChannel locks;

  /** A process number means nothing in another pid namespace, so each has a book of its own. */
  LeaseBook() throws IOException {
    Object namespace = Files.getAttribute(Path.of("/proc/self/ns/pid"), "unix:ino");
    file = privateDirectory().resolve("leases-1-" + namespace);
    locks = FileChannel.open(Path.of(file + ".lock"), CREATE, READ, WRITE, NOFOLLOW_LINKS);
  }

  private static Path privateDirectory() throws IOException {
    int user = Ownership.self();
    String chosen = System.getenv().getOrDefault(VARIABLE, "");
    Path directory =
        Path.of(
            chosen.isBlank() ? "/dev/shm/jbind-leases-" + Integer.toUnsignedString(user) : chosen);
    String problem = "it is not a directory that only you can write";
    try {
      Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      problem = Files.exists(directory, NOFOLLOW_LINKS) ? problem : "it cannot be made";
    }
    if (Files.isDirectory(directory, NOFOLLOW_LINKS)) {
      Ownership ownership = Ownership.of(directory, NOFOLLOW_LINKS);
      if (ownership.uid() == user && !ownership.othersCanWrite()) {
        return directory;
      }
    }
    throw new IOException(
        "cannot keep leases in %s: %s; name one of yours on this node in %s"
            .formatted(directory, problem, VARIABLE));
  }

  /** Hold this around {@link #read} and {@link #write}. */
  FileLock lock() throws IOException {
    return locks.lock(0, 1, false);
  }

  /** Lasts until the book is closed, or this process ends. */
  void markWaiting(Holder holder) throws IOException {
    locks.lock(holder.pid(), 1, false);
  }

  void sleepWhileWaiting(Holder holder) throws IOException {
    locks.lock(holder.pid(), 1, true).release();
  }

  List<Lease> read() throws IOException {
    List<Lease> leases = new ArrayList<>();
    if (Files.exists(file)) {
      for (String line : Files.readAllLines(file, ISO_8859_1)) {
        Lease.parse(line).ifPresent(leases::add);
      }
    }
    return leases;
  }

  /** Replaces the file whole, because the writer can be killed at any time. */
  void write(List<Lease> leases) throws IOException {
    Path draft = Path.of(file + ".new");
    Files.write(draft, leases.stream().map(Lease::line).toList(), ISO_8859_1);
    Files.move(draft, file, ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    locks.close();
  }
}
