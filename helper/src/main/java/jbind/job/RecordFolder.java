package jbind.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's records: one file for each run of a job, to which each launch adds a line. */
public final class RecordFolder {
  public static final int MOST_FILES = 1000;
  public static final int MOST_BYTES = 1 << 20;

  /** Beyond the first size a step has no timeline or plan, and beyond the second it is left out. */
  private static final int DETAILED_BYTES = MOST_BYTES / 4;

  private static final int STEPS_BYTES = MOST_BYTES * 3 / 4;

  /** Files go in batches, since finding the oldest takes a look at each. */
  private static final int FILES_AFTER_PRUNING = MOST_FILES * 9 / 10;

  private static final String ENDING = ".jsonl";

  public enum Room {
    FOR_DETAILS,
    FOR_FIGURES,
    FOR_ONE_MORE,
    NONE
  }

  private final Path folder;

  private RecordFolder(Path folder) {
    this.folder = folder;
  }

  /** Null if the variables name no home. */
  public static RecordFolder of(Map<String, String> variables) {
    String state = variables.getOrDefault("XDG_STATE_HOME", "");
    String home = variables.getOrDefault("HOME", "");
    if (state.startsWith("/")) {
      return new RecordFolder(Path.of(state, "jbind"));
    }
    return home.startsWith("/") ? new RecordFolder(Path.of(home, ".local/state/jbind")) : null;
  }

  private File fileOf(String name) {
    return folder.resolve(name + ENDING).toFile();
  }

  /** A step that finds {@link Room#FOR_ONE_MORE} must say that it is the last. */
  public Room roomForStep(JobFacts job) {
    long bytes = fileOf(job.fileName()).length();
    if (bytes < STEPS_BYTES) {
      return bytes < DETAILED_BYTES ? Room.FOR_DETAILS : Room.FOR_FIGURES;
    }
    return bytes < STEPS_BYTES + DETAILED_BYTES / 4 ? Room.FOR_ONE_MORE : Room.NONE;
  }

  public void add(JobFacts job, String line) throws IOException {
    File file = fileOf(job.fileName());
    boolean isNew = !file.exists();
    if (isNew && !Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    try (FileOutputStream out = new FileOutputStream(file, true)) {
      if (isNew) {
        Files.setPosixFilePermissions(file.toPath(), PosixFilePermissions.fromString("rw-------"));
      }
      lock(out);
      // A line that a full disk has cut short must not swallow the next.
      out.write(("\n" + line + "\n").getBytes(UTF_8));
    }
    String[] names = isNew ? folder.toFile().list() : null;
    if (names != null && names.length > MOST_FILES) {
      newestFirst().stream().skip(FILES_AFTER_PRUNING).forEach(name -> fileOf(name).delete());
    }
  }

  /** NFS needs a lock to append. Lustre often has none, and appends well without. */
  private static void lock(FileOutputStream out) {
    try {
      out.getChannel().lock();
    } catch (IOException e) {
      // The line is written all the same.
    }
  }

  /** The names of all records. */
  public List<String> newestFirst() {
    record Dated(String name, long changed) {}
    File[] files = folder.toFile().listFiles();
    return Stream.of(files == null ? new File[0] : files)
        .filter(file -> file.getName().endsWith(ENDING))
        .map(file -> new Dated(file.getName().replace(ENDING, ""), file.lastModified()))
        .sorted(Comparator.comparingLong(Dated::changed).reversed())
        .map(Dated::name)
        .toList();
  }

  /** Leaves out lines that are damaged. There are none if there is no such record. */
  public List<Entry> read(String name) throws IOException {
    if (!fileOf(name).isFile()) {
      return List.of();
    }
    try (InputStream in = Files.newInputStream(fileOf(name).toPath())) {
      return new String(in.readNBytes(4 * MOST_BYTES), UTF_8)
          .lines()
          .map(Entry::parse)
          .flatMap(Optional::stream)
          .toList();
    }
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
