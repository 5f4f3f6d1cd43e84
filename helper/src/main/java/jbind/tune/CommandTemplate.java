package jbind.tune;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import jbind.base.BadInputException;
import jbind.base.Text;

/**
 * The user's command, with its placeholders.
 *
 * @param words with one character for each byte, since an argument need not be UTF-8
 */
public record CommandTemplate(List<String> words) {
  private static final Pattern RANKS = placeholder("ranks");
  private static final Pattern THREADS = placeholder("threads");
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  public CommandTemplate {
    for (String word : words) {
      if (word.matches("(?i)(-[\\w-]+=?)?\\{(rank|thread)}")) {
        throw new BadInputException(
            Text.quote(word) + " has no placeholder; write {ranks} or {threads}");
      }
    }
    if (words.get(0).matches("(.*/)?sbatch")
        || String.join(" ", words).matches("(?s)(\\S*/)?flux (submit|batch) .*")) {
      throw new BadInputException(
          "this command only queues a job; put jbind tune inside the job, before srun or flux run");
    }
  }

  /** A shell's ${ranks} and Flux's {{ranks}} are not ours. */
  private static Pattern placeholder(String name) {
    return Pattern.compile("(?i)(?<![${])\\{" + name + "}");
  }

  /** The last arguments of bin/jbind, byte for byte. Java's own copy has been decoded. */
  public static CommandTemplate ofLastArguments(int count) throws IOException {
    long launcher = ProcessHandle.current().parent().orElseThrow().pid();
    String all = Files.readString(Path.of("/proc/" + launcher + "/cmdline"), ISO_8859_1);
    List<String> words = List.of(all.split("\0", -1));
    return new CommandTemplate(words.subList(words.size() - 1 - count, words.size() - 1));
  }

  public boolean hasRanks() {
    return words.stream().anyMatch(RANKS.asPredicate());
  }

  public boolean hasThreads() {
    return words.stream().anyMatch(THREADS.asPredicate());
  }

  List<String> filled(int ranks, int threads) {
    return words.stream()
        .map(word -> RANKS.matcher(word).replaceAll("" + ranks))
        .map(word -> THREADS.matcher(word).replaceAll("" + threads))
        .toList();
  }

  /** What to paste into a job script to run this shape. */
  public String line(Shape shape) {
    return "JBIND=" + quoted(shape.options()) + " " + line(filled(shape.ranks(), shape.threads()));
  }

  static String line(List<String> words) {
    String line = words.stream().map(CommandTemplate::quoted).collect(joining(" "));
    // A shell would take such a first word for an assignment.
    return line.matches("(?s)\\w+=.*") ? "''" + line : line;
  }

  private static String quoted(String bytes) {
    if (PLAIN.matcher(bytes).matches()) {
      return bytes;
    }
    String text = new String(bytes.getBytes(ISO_8859_1), UTF_8);
    if (text.equals(Text.oneLine(text)) && !text.contains("\ufffd")) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    StringBuilder escaped = new StringBuilder("$'");
    for (int i = 0; i < bytes.length(); i++) {
      char c = bytes.charAt(i);
      boolean plain = c >= ' ' && c <= '~' && c != '\'' && c != '\\';
      escaped.append(plain ? "" + c : "\\%03o".formatted((int) c));
    }
    return escaped + "'";
  }

  @Override
  public String toString() {
    return line(words);
  }
}
