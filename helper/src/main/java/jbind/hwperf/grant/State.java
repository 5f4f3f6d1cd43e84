package jbind.hwperf.grant;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jbind.hwperf.switches.Failures;
import jbind.hwperf.switches.Host;

/** Root's files under /run. The hooks and the SPANK plugin know these names too. */
public record State(Host host) {
  static final String DIRECTORY = "/run/jbind-hwperf";
  static final String JOURNAL = DIRECTORY + "/journal";
  static final String DAMAGED = DIRECTORY + "/journal.damaged";
  static final String LOCK = Host.LOCK;

  private static final Duration LOCK_POLL = Duration.ofMillis(20);

  /** Another hook held the lock until this one's time was up. */
  static final class Busy extends IOException {
    Busy() {
      super("another hook is still at work on this node");
    }
  }

  /** Waits for other hooks. Only root can open the file, so no user can hold the lock. */
  Closeable lock() throws IOException {
    createDirectory();
    if (Files.isSymbolicLink(host.path(LOCK))) {
      throw new IOException(LOCK + " is a symbolic link; remove it");
    }
    FileChannel channel =
        FileChannel.open(
            host.path(LOCK),
            Set.of(CREATE, WRITE, NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      while (channel.tryLock() == null) {
        if (host.millisLeft() <= 0) {
          throw new Busy();
        }
        LockSupport.parkNanos(LOCK_POLL.toNanos());
      }
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    return channel;
  }

  boolean hasJournal() {
    return host.exists(JOURNAL);
  }

  /** Throws if it is damaged, or if others could have written it: it holds root's commands. */
  Optional<Journal> journal() throws IOException {
    if (!hasJournal()) {
      return Optional.empty();
    }
    try {
      confirmRoots(DIRECTORY);
      confirmRoots(JOURNAL);
      return Optional.of(Journal.parse(host.read(JOURNAL)));
    } catch (NoSuchFileException e) {
      return Optional.empty(); // Revoked meanwhile: only status reads without the lock.
    } catch (IOException | RuntimeException e) {
      String cause = Failures.cause(e).lines().findFirst().orElse("");
      throw new IOException(JOURNAL + " is damaged (" + cause + ")", e);
    }
  }

  void save(Journal journal) throws IOException {
    try {
      host.replace(JOURNAL, journal.text());
    } catch (IOException e) {
      throw new IOException("cannot write " + JOURNAL + ": " + Failures.cause(e), e);
    }
  }

  /** Leaves the reason for a refusal where the job can read it. The epilog removes it. */
  public void leaveNotice(String job, String line) throws IOException {
    createDirectory();
    try {
      host.replace(notice(job), line + "\n");
    } catch (IOException e) {
      // A full file system still takes an empty file, which readers turn into a general message.
      host.replace(notice(job), "");
    }
  }

  /** A requeued job keeps its id, and its epilog may have been lost. */
  void removeNotice(String job) throws IOException {
    if (host.exists(notice(job))) {
      host.delete(notice(job));
      host.delete(DIRECTORY + "/" + job + ".told");
    }
  }

  /** The prolog script makes this file before it starts Java, and the job's epilog removes it. */
  static String pending(String job) {
    return DIRECTORY + "/" + job + ".pending";
  }

  static String notice(String job) {
    return DIRECTORY + "/" + job + ".refused";
  }

  private void createDirectory() throws IOException {
    Path directory = host.path(DIRECTORY);
    if (!host.exists(DIRECTORY)) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
      Files.setAttribute(directory, "unix:mode", 0755);
    }
    confirmRoots(DIRECTORY);
  }

  /** A symbolic link fails too, since its mode is 777. */
  private void confirmRoots(String file) throws IOException {
    if (host.ownership(file).othersCanWrite()) {
      throw new IOException(file + " is a symbolic link, or others than root can write it");
    }
  }
}
