package jbind.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A program that starts ranks, and the names of the variables that it gives them.
 *
 * @param mark a variable that no other launcher sets
 * @param id the variables that tell one launch from another
 */
public record Launcher(
    String name, boolean isScheduler, String rank, String size, String mark, List<String> id) {
  /** Each may run inside those after it, whose variables it passes on. */
  public static final List<Launcher> ALL = read();

  private static List<Launcher> read() {
    try (InputStream in = Launcher.class.getResourceAsStream("/jbind/launchers.inc")) {
      return Pattern.compile("\\{[^}]*}")
          .matcher(new String(in.readAllBytes(), UTF_8))
          .results()
          .map(row -> of(row.group()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Launcher of(String row) {
    List<String> words =
        Pattern.compile("\"([^\"]*)\"").matcher(row).results().map(word -> word.group(1)).toList();
    List<String> id = words.get(10).isEmpty() ? List.of() : List.of(words.get(10).split(" ", -1));
    return new Launcher(
        words.get(0), !words.get(2).isEmpty(), words.get(6), words.get(7), words.get(9), id);
  }

  public boolean started(Map<String, String> variables) {
    return variables.containsKey(rank) && variables.containsKey(mark);
  }

  /** The launch's id, such as {@code 123.0}; empty if the variables have none. */
  public String idIn(Map<String, String> variables) {
    return id.stream()
        .map(name -> variables.getOrDefault(name, ""))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("."));
  }

  /** The id that the innermost scheduler gave; empty outside one. */
  public static String job(Map<String, String> variables) {
    return ALL.stream()
        .filter(Launcher::isScheduler)
        .map(scheduler -> scheduler.idIn(variables))
        .filter(job -> !job.isEmpty())
        .findFirst()
        .orElse("");
  }
}
