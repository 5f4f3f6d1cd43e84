package jbind.measure;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.binding.MarkerFiles;
import jbind.rank.Origin;

/** Reads what the ranks left, and adds a row for each rank or worker that left nothing. */
public final class MeasurementFolder {
  private static final Pattern MARKER_FILE = Pattern.compile(MarkerFiles.NAME);

  private final boolean keepFailed;
  private final List<Row> rows = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, BitSet> seen = new TreeMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();
  private final Map<String, Quantity> quantities = new HashMap<>();

  private MeasurementFolder(boolean keepFailed) {
    this.keepFailed = keepFailed;
  }

  /**
   * {@code keepFailed} keeps the counts of ranks that ended badly, which cover part of the work.
   */
  public static Report read(Path output, boolean keepFailed) throws IOException {
    if (!Files.isDirectory(output)) {
      throw new BadInputException(output + " is not a folder; give the --output of jbind measure");
    }
    MeasurementFolder reader = new MeasurementFolder(keepFailed);
    try {
      for (Path folder : list(output)) {
        if (Files.exists(folder.resolve(RankFile.FILE))) {
          reader.readRank(folder);
        }
      }
    } catch (AccessDeniedException e) {
      throw new BadInputException("you may not read " + e.getFile(), e);
    }
    if (reader.rows.isEmpty()) {
      throw new BadInputException(
          output + " has no readable measurement; give the --output of jbind measure");
    }
    return reader.finish();
  }

  private void readRank(Path folder) throws IOException {
    RankFile entry = RankFile.read(folder).orElse(null);
    if (entry == null) {
      warnings.add("left out " + folder.getFileName() + ", whose " + RankFile.FILE + " is damaged");
      return;
    }
    seen.computeIfAbsent(entry.launch(), launch -> new BitSet()).set(entry.rank());
    sizes.merge(entry.launch(), entry.size(), Math::max);
    String counts = RankFile.text(folder.resolve(RankFile.COUNTS));
    Map<Quantity, Double> values =
        entry.tool() == Tool.PERF ? PerfOutput.read(counts) : LikwidOutput.csv(counts);
    String ending = RankFile.text(folder.resolve(RankFile.STATUS)).strip();
    String status =
        ending.matches("(exit|signal) \\d{1,3}")
            ? ending.replace("exit 0", Row.OK)
            : Row.UNFINISHED;
    if (!status.equals(Row.OK) && !keepFailed) {
      values.replaceAll((quantity, value) -> Double.NaN);
    }
    boolean hasWorkers = readWorkers(folder, entry);
    // A pool's parent often marks no region itself, and is not missing for that.
    if (!(hasWorkers && values.isEmpty() && status.equals(Row.OK))) {
      add(entry, null, entry.cpus(), status, values);
    }
  }

  private boolean readWorkers(Path folder, RankFile entry) throws IOException {
    Map<String, BitSet> absent = new TreeMap<>();
    for (Path file : list(folder)) {
      Matcher name = MARKER_FILE.matcher(file.getFileName().toString());
      if (name.matches()) {
        if (!absent.containsKey(name.group(1))) {
          absent.put(name.group(1), new BitSet());
          absent.get(name.group(1)).set(0, Integer.parseInt(name.group(3)));
        }
        int worker = Integer.parseInt(name.group(2));
        absent.get(name.group(1)).clear(worker);
        BitSet cpus = new BitSet();
        Map<Quantity, Double> values =
            LikwidOutput.markers(RankFile.text(file), entry.counters(), cpus);
        add(entry, worker, IdSet.of(cpus).toString(), Row.OK, values);
      }
    }
    for (BitSet workers : absent.values()) {
      workers.stream().forEach(worker -> add(entry, worker, "", Row.NO_DATA, Map.of()));
    }
    return !absent.isEmpty();
  }

  private void add(
      RankFile entry, Integer worker, String cpus, String status, Map<Quantity, Double> values) {
    // All ranks have the same quantities; one copy of each keeps a large report small.
    Map<Quantity, Double> kept = new LinkedHashMap<>();
    values.forEach(
        (quantity, value) ->
            kept.put(quantities.computeIfAbsent(quantity.key(), key -> quantity), value));
    String shown = status.equals(Row.OK) && values.isEmpty() ? Row.NO_DATA : status;
    add(new Row(entry.launch(), entry.rank(), worker, entry.host(), cpus, shown, kept));
  }

  private void add(Row row) {
    if (rows.size() == Origin.RANKS) {
      throw new BadInputException(
          "a report takes at most " + Origin.RANKS + " ranks; give each launch its own --output");
    }
    rows.add(row);
  }

  private Report finish() {
    seen.forEach(
        (launch, ranks) ->
            IntStream.range(0, sizes.get(launch))
                .filter(rank -> !ranks.get(rank))
                .forEach(rank -> add(new Row(launch, rank, null, "", "", Row.NO_DATA, Map.of()))));
    rows.sort(
        Comparator.comparing(Row::launch)
            .thenComparingInt(Row::rank)
            .thenComparing(Row::worker, Comparator.nullsFirst(Integer::compare)));
    if (seen.size() > 1) {
      warnings.add("the totals merge " + seen.size() + " launches");
    }
    return Report.of(rows, warnings);
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
