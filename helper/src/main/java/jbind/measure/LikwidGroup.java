package jbind.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What LIKWID counts for a group or a list of events. It is learnt without touching a counter,
 * since another rank may be using it.
 *
 * @param events as {@code EVENT:COUNTER}, with any options
 * @param formulas by the names of their metrics
 */
record LikwidGroup(List<String> events, Map<String, String> formulas) {
  static final LikwidGroup UNKNOWN = new LikwidGroup(List.of(), Map.of());

  /** Asked for this group, LIKWID says where it looked. */
  static final String ABSENT = "JBIND_NO_GROUP";

  private static final Pattern PLACE = Pattern.compile(" (?:in|and) (/.*?/)" + ABSENT + "\\.txt");

  static LikwidGroup ofEvents(String list) {
    return new LikwidGroup(List.of(list.split(",", 0)), Map.of());
  }

  /** {@code refusal} is what LIKWID said of {@link #ABSENT}. */
  static LikwidGroup named(String name, String refusal) throws IOException {
    for (Matcher place = PLACE.matcher(refusal); place.find(); ) {
      Path file = Path.of(place.group(1), name + ".txt");
      if (Files.isReadable(file)) {
        return parse(RankFile.text(file));
      }
    }
    return UNKNOWN;
  }

  static LikwidGroup parse(String text) {
    List<String> events = new ArrayList<>();
    Map<String, String> formulas = new LinkedHashMap<>();
    String section = "";
    for (String line : text.lines().takeWhile(each -> !each.startsWith("LONG")).toList()) {
      String[] words = line.strip().split("\\s+", -1);
      int last = words.length - 1;
      if (words[0].startsWith("#")) {
        continue;
      }
      if (last == 0) {
        section = words[0].isEmpty() ? section : words[0];
      } else if (section.equals("EVENTSET")) {
        events.add(words[1] + ":" + words[0]);
      } else if (section.equals("METRICS")) {
        formulas.put(String.join(" ", Arrays.copyOf(words, last)), words[last]);
      }
    }
    return new LikwidGroup(events, formulas);
  }

  List<Counter> sharedCounters() {
    return events.stream().map(Counter::parse).filter(Counter::isShared).toList();
  }

  /** The list of events for a rank that leaves the shared counters to another. */
  String eventsOfCores() {
    return events.stream()
        .filter(event -> !Counter.parse(event).isShared())
        .collect(Collectors.joining(","));
  }
}
