package jbind.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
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

/**
 * Sets up the measurement of one rank.
 *
 * @param events as the tool takes them; empty for perf's default
 * @param marker whether LIKWID counts only the regions that the program marks
 */
public record Measurement(Tool tool, String events, boolean marker) {
  /** The rank's folder, and how to start the tool on a command that follows the words. */
  public record Start(Path folder, List<String> words, Map<String, String> variables) {}

  private static final Pattern CLOSED =
      Pattern.compile(
          "(?i)perf_event_paranoid|permission|not permitted|is locked|cannot (get )?access");

  public Measurement {
    events = events.strip().replaceAll("\\s*,\\s*", ",");
    if (tool == Tool.LIKWID && events.isEmpty()) {
      throw new BadInputException(
          "LIKWID needs --group or --events; likwid-perfctr -a lists the groups");
    }

    if (tool == Tool.PERF && marker) {
      throw new BadInputException("--marker needs --tool likwid");
    }
  }

  /** Tries the tool first, so that a refusal is one line and comes before the command starts. */
  public Start start(Path output, Origin origin, IdSet cpus) throws InterruptedException {
    if (tool == Tool.LIKWID && output.toAbsolutePath().toString().contains("%")) {
      throw new BadInputException("LIKWID expands % in file names; choose an --output without one");
    }
    List<String> counters;
    try {
      counters = LikwidOutput.counters(trial(cpus));
    } catch (BadInputException e) {
      // LIKWID's own groups are in capitals, but a user's need not be.
      String capitals = events.toUpperCase(Locale.ROOT);
      if (tool == Tool.PERF || capitals.equals(events)) {
        throw e;
      }
      return new Measurement(tool, capitals, marker).start(output, origin, cpus);
    }
    RankFile entry =
        new RankFile(
            RankFile.FORMAT,
            tool,
            events,
            counters,
            origin.launch(),
            origin.rank(),
            origin.size(),
            origin.host(),
            cpus.toString());
    Path folder;
    try {
      folder = entry.create(output.toAbsolutePath());
    } catch (IOException e) {
      throw new BadInputException(
          "cannot write to " + output + " (" + e + "); give --output a folder of yours", e);
    }
    List<String> words = words(cpus);
    words.addAll(List.of("-o", folder.resolve(RankFile.COUNTS).toString()));
    if (marker) {
      words.add("-m");
    }
    return new Start(
        folder,
        words,
        tool == Tool.LIKWID ? Map.of(MarkerFiles.FOLDER, folder.toString()) : Map.of());
  }

  private List<String> words(IdSet cpus) {
    List<String> words = new ArrayList<>(List.of(tool.program));
    if (tool == Tool.PERF) {
      // A comma can be part of an event's name, and of a number in the user's locale.
      words.addAll(List.of("stat", "-x", ";"));
      words.addAll(events.isEmpty() ? List.of() : List.of("-e", events));
    } else {
      // LIKWID numbers CPUs within the mask. Its -C would pin the rank over again.
      words.addAll(List.of("-O", "-c", "L:N:0-" + (cpus.size() - 1), "-g", events));
    }
    return words;
  }

  /** What the tool prints over a moment of counting. */
  private String trial(IdSet cpus) throws InterruptedException {
    List<String> words = words(cpus);
    words.addAll(tool == Tool.PERF ? List.of("true") : List.of("-S", "1ms"));
    String said;
    Process process;
    try {
      process = new ProcessBuilder(words).redirectErrorStream(true).start();
      said = new String(process.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot run " + tool.program + "; install it or load its module", e);
    }
    // likwid-perfctr ends with 0 after some of its errors.
    if (process.waitFor() == 0 && (tool == Tool.PERF || said.contains("TABLE,"))) {
      return said;
    }
    throw refusal(said);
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
