package jbind.measure;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Text;
import jbind.binding.MarkerFiles;
import jbind.rank.Origin;
import jbind.topology.Cores;

/**
 * Sets up the measurement of one rank.
 *
 * @param events as the tool takes them; empty for perf's default
 * @param marker whether LIKWID counts only the regions that the program marks
 */
public record Measurement(Tool tool, String events, boolean marker) {
  /**
   * How to start the measurement of a command that follows the words.
   *
   * @param program its name in libexec/jbind
   */
  public record Start(String program, List<String> words, Map<String, String> variables) {
    public List<String> command() {
      List<String> command = new ArrayList<>(words);
      command.add(0, System.getProperty("jbind.prefix") + "/libexec/jbind/" + program);
      return command;
    }
  }

  private static final Duration LONGEST_TRIAL = Duration.ofMinutes(5);
  private static final Pattern CLOSED =
      Pattern.compile(
          "(?i)perf_event_paranoid|permission|not permitted|is locked|cannot (get )?access");

  public Measurement {
    events = events.strip().replaceAll("\\s*,\\s*", ",");
    if (tool == Tool.LIKWID && events.isEmpty()) {
      throw new BadInputException(
          "LIKWID needs --group or --events; likwid-perfctr -a lists the groups");
    }
    if (tool != Tool.LIKWID && marker) {
      throw new BadInputException("--marker needs --tool likwid");
    }
  }

  /** Tries the tool first, so that a refusal is one line and comes before the command starts. */
  public Start start(Path output, MeasuredRank rank) throws InterruptedException {
    try {
      return switch (tool) {
        case PROFILE -> startProfile(output.toAbsolutePath(), rank);
        case PERF -> startPerf(output.toAbsolutePath(), rank);
        case LIKWID -> startLikwidInAnyCase(output.toAbsolutePath(), rank);
      };
    } catch (IOException e) {
      throw new BadInputException(
          "cannot write to " + output + " (" + e + "); give --output a folder of yours", e);
    }
  }

  /** With events, perf counts those within the profiled rank. */
  private Start startProfile(Path output, MeasuredRank rank)
      throws IOException, InterruptedException {
    List<String> perf =
        events.isEmpty() ? List.of() : new Measurement(Tool.PERF, events, false).perf();
    Place place = Place.of(rank.node().get(), rank.cpus());
    Path folder = entry(rank, List.of(), Map.of(), List.of(), false, place).create(output);
    Origin origin = rank.origin();
    List<String> words =
        new ArrayList<>(
            List.of(
                "measure", "" + folder, origin.launch(), "" + origin.rank(), "" + origin.size()));
    if (!perf.isEmpty()) {
      words.addAll(underPerf(folder, perf).command());
    }
    return new Start(tool.program, words, Map.of());
  }

  private Start startPerf(Path output, MeasuredRank rank) throws IOException, InterruptedException {
    List<String> perf = perf();
    return underPerf(entry(rank, List.of(), Map.of(), List.of(), false, null).create(output), perf);
  }

  /** The words that start perf, once they have been tried. */
  private List<String> perf() throws InterruptedException {
    // A comma can be part of an event's name, and of a number in the user's locale.
    List<String> words = new ArrayList<>(List.of(tool.program, "stat", "-x", ";"));
    words.addAll(events.isEmpty() ? List.of() : List.of("-e", events));
    trial(words);
    return words;
  }

  private static Start underPerf(Path folder, List<String> perf) {
    List<String> words = new ArrayList<>(perf);
    words.addAll(List.of("-o", folder.resolve(RankFile.COUNTS).toString()));
    return underTool(folder, words, Map.of());
  }

  /** LIKWID's own groups are in capitals, but a user's need not be. */
  private Start startLikwidInAnyCase(Path output, MeasuredRank rank)
      throws IOException, InterruptedException {
    if (output.toString().contains("%")) {
      throw new BadInputException("LIKWID expands % in file names; choose an --output without one");
    }
    try {
      return startLikwid(output, rank);
    } catch (BadInputException e) {
      String capitals = events.toUpperCase(Locale.ROOT);
      if (capitals.equals(events)) {
        throw e;
      }
      return new Measurement(tool, capitals, marker).startLikwid(output, rank);
    }
  }

  private Start startLikwid(Path output, MeasuredRank rank)
      throws IOException, InterruptedException {
    LikwidGroup group =
        events.contains(":")
            ? LikwidGroup.ofEvents(events)
            : LikwidGroup.named(events, run(likwid(rank.cpus(), LikwidGroup.ABSENT)).said());
    List<Counter> shared = group.sharedCounters();
    List<String> parts =
        shared.isEmpty()
            ? List.of()
            : SharedCounters.parts(shared, Cores.within(rank.node().get().cores(), rank.cpus()));
    boolean leavesParts =
        !new SharedCounters(output, rank.origin().host(), rank.procfs(), rank.process())
            .claim(parts);
    String own = leavesParts ? group.eventsOfCores() : events;
    List<String> words = likwid(rank.cpus(), own);
    List<String> counters = own.isEmpty() ? List.of() : LikwidOutput.counters(trial(words));
    boolean countsParts = !leavesParts && !parts.isEmpty();
    Path folder = entry(rank, counters, group.formulas(), parts, countsParts, null).create(output);
    if (own.isEmpty()) {
      return underTool(folder, List.of("env"), Map.of());
    }
    words.addAll(List.of("-o", folder.resolve(RankFile.COUNTS).toString()));
    words.addAll(marker ? List.of("-m") : List.of());
    return underTool(folder, words, Map.of(MarkerFiles.FOLDER, folder.toString()));
  }

  /** LIKWID numbers CPUs within the mask. Its -C would pin the rank over again. */
  private List<String> likwid(IdSet cpus, String group) {
    return new ArrayList<>(
        List.of(tool.program, "-O", "-c", "L:N:0-" + (cpus.size() - 1), "-g", group));
  }

  private static Start underTool(Path folder, List<String> tool, Map<String, String> variables) {
    List<String> words = new ArrayList<>(List.of(folder.toString(), "" + tool.size()));
    words.addAll(tool);
    return new Start("measured", words, variables);
  }

  private RankFile entry(
      MeasuredRank rank,
      List<String> counters,
      Map<String, String> formulas,
      List<String> parts,
      boolean countsParts,
      Place place) {
    Origin origin = rank.origin();
    return new RankFile(
        RankFile.FORMAT,
        tool,
        events,
        counters,
        origin.launch(),
        origin.rank(),
        origin.size(),
        origin.host(),
        rank.cpus().toString(),
        formulas,
        parts,
        countsParts,
        place);
  }

  /** Lets the tool count for a moment. */
  private ToolAnswer run(List<String> start) throws InterruptedException {
    List<String> words = new ArrayList<>(start);
    words.addAll(tool == Tool.PERF ? List.of("true") : List.of("-S", "1ms"));
    return ToolAnswer.of(words, LONGEST_TRIAL);
  }

  /** What the tool prints if it works. */
  private String trial(List<String> words) throws InterruptedException {
    ToolAnswer answer = run(words);
    // likwid-perfctr ends with 0 after some of its errors.
    if (answer.status() == 0 && (tool == Tool.PERF || answer.said().contains("TABLE,"))) {
      return answer.said();
    }
    throw refusal(answer.said());
  }

  private RuntimeException refusal(String said) {
    List<String> lines =
        said.lines()
            .map(String::strip)
            .filter(
                line -> !line.matches("|Error:|ERROR - .*directory.|-+|CPU (name|type|clock):.*"))
            .toList();
    String why = lines.isEmpty() ? "it gave no reason" : lines.get(0);
    if (CLOSED.matcher(said).find()) {
      return new IllegalStateException(
          "the performance counters are closed to "
              + tool.program
              + "; ask for hwperf with the node to yourself: "
              + "sbatch --exclusive --constraint=hwperf, or flux batch -N1 --exclusive --requires=hwperf ("
              + why
              + ")");
    }
    String list = tool == Tool.PERF ? "perf list" : "likwid-perfctr -a";
    return new BadInputException(
        tool.program + " cannot count " + Text.quote(events) + " (" + why + "); see " + list);
  }
}
