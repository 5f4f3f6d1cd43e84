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
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jbind.account.Timeline;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.binding.MarkerFiles;
import jbind.profile.JobProfile;
import jbind.rank.Origin;
import jbind.samples.RankTimes;

/** Reads what the ranks left, and adds a row for each rank or worker that left nothing. */
public final class MeasurementFolder {
  private static final Pattern MARKER_FILE = Pattern.compile(MarkerFiles.NAME);
  private static final Pattern ENDING = Pattern.compile("(exit|signal) \\d{1,3}");
  private static final String REPEATED =
      "a rank ran several times, and the efficiency is of its first; give each run its own --output";

  private final boolean keepFailed;
  private final List<Row> rows = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, BitSet> seen = new TreeMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();
  private final Totals totals = new Totals();
  private final LaunchProfiles launches;

  /** Most ranks have the same texts and formulas; one copy of each keeps a large report small. */
  private final Map<String, String> texts = new HashMap<>();

  private final Map<Place, Place> places = new HashMap<>();
  private final Map<String, Formula> formulas = new HashMap<>();

  private MeasurementFolder(boolean keepFailed) {
    this.keepFailed = keepFailed;
    launches = new LaunchProfiles(keepFailed);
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
      for (String name : list(output)) {
        reader.readRank(output.resolve(name));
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
    String description = RankFile.text(folder.resolve(RankFile.FILE));
    RankFile entry = RankFile.read(folder, description).orElse(null);
    if (entry == null) {
      if (Files.exists(folder.resolve(RankFile.FILE))) {
        warnings.add(
            "left out " + folder.getFileName() + ", whose " + RankFile.FILE + " is damaged");
      }
      return;
    }
    BitSet ranks = seen.computeIfAbsent(entry.launch(), launch -> new BitSet());
    if (entry.tool() == Tool.PROFILE && ranks.get(entry.rank()) && !warnings.contains(REPEATED)) {
      warnings.add(REPEATED);
    }
    ranks.set(entry.rank());
    sizes.merge(entry.launch(), entry.size(), Math::max);
    totals.noteParts(entry);
    String status = statusOf(folder, entry);
    boolean counts = status.equals(Row.OK) || status.equals(Row.ENDED) || keepFailed;
    Map<Quantity, Double> values = readValues(folder, entry, counts);
    if (!counts) {
      values.replaceAll((quantity, value) -> Double.NaN);
    }
    boolean hasWorkers = entry.tool() == Tool.LIKWID && readWorkers(folder, entry);
    // A pool's parent often marks no region itself, and is not missing for that.
    if (!(hasWorkers && values.isEmpty() && status.equals(Row.OK))) {
      add(entry, null, entry.cpus(), status, values);
    }
  }

  private static String statusOf(Path folder, RankFile entry) throws IOException {
    String ending = RankFile.text(folder.resolve(RankFile.STATUS)).strip();
    if (ENDING.matcher(ending).matches()) {
      return ending.replace("exit 0", Row.OK);
    }
    boolean hasEnded =
        entry.tool() == Tool.PROFILE
            && RankTimes.read(RankFile.text(folder.resolve(RankFile.PROFILE)))
                .filter(times -> times.statusUnknown() && !times.failed())
                .isPresent();
    return hasEnded ? Row.ENDED : Row.UNFINISHED;
  }

  /** {@code counts} is whether the rank's values will be part of the totals. */
  private Map<Quantity, Double> readValues(Path folder, RankFile entry, boolean counts)
      throws IOException {
    String file = entry.tool() == Tool.PROFILE ? RankFile.PROFILE : RankFile.COUNTS;
    String text = RankFile.text(folder.resolve(file));
    return switch (entry.tool()) {
      case PERF -> perfValues(text, counts);
      case LIKWID -> {
        Map<String, Formula> metrics = new LinkedHashMap<>();
        entry
            .formulas()
            .forEach((name, sum) -> metrics.put(name, formulas.computeIfAbsent(sum, Formula::new)));
        yield LikwidOutput.csv(text, metrics);
      }
      case PROFILE -> {
        Optional<RankTimes> times = RankTimes.read(text);
        launches.addNode(entry.launch(), RankFile.text(folder.resolve(RankFile.NODE)));
        times.filter(unused -> counts).ifPresent(own -> launches.addRank(entry.launch(), own));
        Map<Quantity, Double> values = times.map(ProfileValues::of).orElseGet(LinkedHashMap::new);
        values.putAll(perfValues(RankFile.text(folder.resolve(RankFile.COUNTS)), counts));
        yield values;
      }
    };
  }

  private Map<Quantity, Double> perfValues(String text, boolean counts) {
    Map<String, Double> partly = new HashMap<>();
    Map<Quantity, Double> values = PerfOutput.read(text, partly);
    if (counts) {
      partly.forEach(totals::noteCountedShare);
    }
    return values;
  }

  private boolean readWorkers(Path folder, RankFile entry) throws IOException {
    Map<String, BitSet> absent = new TreeMap<>();
    for (String file : list(folder)) {
      Matcher name = MARKER_FILE.matcher(file);
      if (name.matches()) {
        if (!absent.containsKey(name.group(1))) {
          absent.put(name.group(1), new BitSet());
          absent.get(name.group(1)).set(0, Integer.parseInt(name.group(3)));
        }
        int worker = Integer.parseInt(name.group(2));
        absent.get(name.group(1)).clear(worker);
        BitSet cpus = new BitSet();
        Map<Quantity, Double> values =
            LikwidOutput.markers(RankFile.text(folder.resolve(file)), entry.counters(), cpus);
        add(entry, worker, IdSet.of(cpus).toString(), Row.OK, values);
      }
    }
    for (BitSet workers : absent.values()) {
      for (int worker : workers.stream().toArray()) {
        add(entry, worker, "", Row.NO_DATA, Map.of());
      }
    }
    return !absent.isEmpty();
  }

  private void add(
      RankFile entry, Integer worker, String cpus, String status, Map<Quantity, Double> values)
      throws IOException {
    String shown = status.equals(Row.OK) && values.isEmpty() ? Row.NO_DATA : status;
    Place place = entry.place() == null ? null : places.computeIfAbsent(entry.place(), key -> key);
    add(
        new Row(
            once(entry.launch()),
            entry.rank(),
            worker,
            once(entry.host()),
            once(cpus),
            once(shown),
            place,
            totals.add(values)));
  }

  private String once(String text) {
    return texts.computeIfAbsent(text, key -> key);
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
                .forEach(
                    rank -> add(new Row(launch, rank, null, "", "", Row.NO_DATA, null, Map.of()))));
    rows.sort(
        Comparator.comparing(Row::launch)
            .thenComparingInt(Row::rank)
            .thenComparing(Row::worker, Comparator.nullsFirst(Integer::compare)));
    if (seen.size() > 1) {
      warnings.add("the totals merge " + seen.size() + " launches");
    }
    List<Report.Summary> summaries = totals.summaries(rows.size());
    warnings.addAll(totals.warnings(summaries));
    Map<String, JobProfile> profiles = new TreeMap<>();
    Map<String, Timeline> timelines = new TreeMap<>();
    launches
        .finish()
        .forEach(
            (launch, tally) -> {
              profiles.put(launch, tally.profile());
              timelines.put(launch, tally.timeline());
            });
    return new Report(rows, summaries, profiles, timelines, warnings);
  }

  private static List<String> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
