package jbind.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.rank.Origin;

/**
 * What {@code rank.json} says of one measured rank. Each rank has a folder of its own, so none
 * waits for another. Later releases must go on reading every format that was ever written.
 *
 * @param counters LIKWID's, as {@code EVENT:COUNTER}, in the order of a marker file's numbers
 * @param formulas those of the LIKWID group's metrics
 * @param parts the sockets and caches whose shared counters the events need
 * @param countsParts whether this rank counts those, and does not leave them to another
 * @param place only for a profile
 */
record RankFile(
    int format,
    Tool tool,
    String events,
    List<String> counters,
    String launch,
    int rank,
    int size,
    String host,
    String cpus,
    Map<String, String> formulas,
    List<String> parts,
    boolean countsParts,
    Place place) {
  /** Format 2 added the last four fields and the tool {@code profile}. */
  static final int FORMAT = 2;

  static final String FILE = "rank.json";
  static final String COUNTS = "counts.csv";
  static final String PROFILE = "profile.json";

  /** The samples of a node's profiled ranks, in the folder of the first of them. */
  static final String NODE = "node.jsonl";

  /** Written by process/ending.c once the command has ended: {@code exit N} or {@code signal N}. */
  static final String STATUS = "status";

  private static final Gson JSON = new Gson();

  RankFile {
    formulas = Objects.requireNonNullElse(formulas, Map.of());
    parts = Objects.requireNonNullElse(parts, List.of());
  }

  /** Makes the rank's folder, which no other rank or later run can get. */
  Path create(Path output) throws IOException {
    String name = (launch + "." + rank).replaceAll("[^A-Za-z0-9._-]", "_");
    Files.createDirectories(output);
    for (int attempt = 0; ; attempt++) {
      Path folder = output.resolve(attempt == 0 ? name : name + "-" + attempt);
      try {
        Files.createDirectory(folder);
      } catch (FileAlreadyExistsException e) {
        continue;
      }
      Files.writeString(folder.resolve(FILE), JSON.toJson(this) + "\n");
      return folder;
    }
  }

  /** Empty if the file is damaged, as when its rank was killed while writing it. */
  static Optional<RankFile> read(Path folder, String text) {
    RankFile entry;
    try {
      entry = JSON.fromJson(text, RankFile.class);
    } catch (JsonParseException e) {
      return Optional.empty();
    }
    if (entry != null && entry.format > FORMAT) {
      throw new BadInputException(
          folder + " is in format " + entry.format + ", which needs a newer jbind");
    }
    return Optional.ofNullable(entry).filter(RankFile::isWhole);
  }

  private boolean isWhole() {
    return Stream.of(tool, counters, launch, host, cpus).allMatch(Objects::nonNull)
        && !counters.contains(null)
        && formulas.values().stream().allMatch(Objects::nonNull)
        && (place == null || place.isWhole())
        && format >= 1
        && rank >= 0
        && rank < Origin.RANKS
        && size <= Origin.RANKS;
  }

  /** One of a rank's files; empty if it was never written. */
  static String text(Path file) throws IOException {
    BasicFileAttributes found;
    try {
      found = Files.readAttributes(file, BasicFileAttributes.class);
    } catch (FileSystemException e) {
      return "";
    }
    if (!found.isRegularFile()) {
      return "";
    }
    if (found.size() > Limits.FILE_BYTES) {
      throw new BadInputException(
          file + " is larger than " + (Limits.FILE_BYTES >> 20) + " MiB, so it is no measurement");
    }
    return new String(Files.readAllBytes(file), UTF_8).replace("\ufeff", "");
  }
}
