package jbind.cli;

import java.io.PrintWriter;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import jbind.launch.MapLines;
import jbind.placement.Options;
import jbind.shim.Site;
import picocli.CommandLine.Option;

/** {@code -o}, for each subcommand that plans. */
final class OptionsArgument {
  @Option(
      names = {"-o", "--options"},
      paramLabel = "OPTIONS",
      completionCandidates = Keys.class,
      description = "Binding options, separated by commas; -o help lists them.")
  List<String> given;

  static final class Keys implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(jbind.placement.Option.values()).map(option -> option.key()).iterator();
    }
  }

  Options over(Site site) {
    return site.options(given == null ? null : String.join(",", given), "on");
  }

  /** Says whether that was all that the user wanted. */
  boolean printHelp(PrintWriter out) {
    boolean wanted =
        given != null && Options.parse(String.join(",", given)).has(jbind.placement.Option.HELP);
    if (wanted) {
      MapLines.help().forEach(out::println);
    }
    return wanted;
  }
}
