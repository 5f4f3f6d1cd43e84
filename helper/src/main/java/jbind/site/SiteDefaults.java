package jbind.site;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.config.Section;
import jbind.config.SiteConfig;
import jbind.options.Options;

/**
 * What the site's configuration asks of jobs.
 *
 * @param byQueue further options for the jobs of a partition or queue
 * @param profiled the partitions and queues whose jobs are profiled, or {@code all}
 * @param preloads whether those jobs get the library
 */
public record SiteDefaults(
    Options options, Map<String, Options> byQueue, List<String> profiled, boolean preloads) {
  static final SiteDefaults OFF = new SiteDefaults(Options.OFF, Map.of(), List.of(), false);

  private static final String ALL = "all";

  /** A mistake in the sections is a {@link BadInputException}. */
  public static SiteDefaults read(SiteConfig config) {
    Section binding = config.binding();
    Section partitions = binding.section("partitions");
    Map<String, Options> byQueue = new LinkedHashMap<>();
    for (String key : partitions.keys()) {
      byQueue.put(
          Text.oneLine(partitions.spelling(key)), options(partitions, key, "binding.partitions"));
    }
    Section profiling = config.profiling();
    summaries(config);
    List<String> profiled = new ArrayList<>();
    for (String name : profiling.text("partitions", "").split(",", -1)) {
      if (!name.isBlank()) {
        profiled.add(name.strip().equalsIgnoreCase(ALL) ? ALL : Text.oneLine(name.strip()));
      }
    }
    return new SiteDefaults(
        options(binding, "options", "binding.options"),
        byQueue,
        profiled,
        profiling.flag("library", false));
  }

  /** Where each job's line goes: {@code syslog}, the path of a folder, or nothing. */
  public static String summaries(SiteConfig config) {
    String place = config.profiling().text("summaries", "").strip();
    if (place.isEmpty() || place.startsWith("/")) {
      return place;
    }
    if (!place.equalsIgnoreCase("syslog")) {
      throw config.profiling().error("summaries", "must be syslog or the whole path of a folder");
    }
    return "syslog";
  }

  private static Options options(Section section, String key, String name) {
    String text = section.text(key, "");
    try {
      return Options.parse(text, name);
    } catch (BadInputException e) {
      throw section.error(key, e.getMessage());
    }
  }

  /** Reads the line of a snapshot, which {@link #toString} has written. */
  static SiteDefaults parse(String line) {
    String[] fields = line.split("\t", -1);
    if (fields.length == 1) {
      return new SiteDefaults(Options.parse(line), Map.of(), List.of(), false);
    }
    Map<String, Options> byQueue = new LinkedHashMap<>();
    for (int i = 3; i + 1 < fields.length; i += 2) {
      byQueue.put(fields[i], Options.parse(fields[i + 1]));
    }
    List<String> profiled = fields[1].isEmpty() ? List.of() : List.of(fields[1].split(",", -1));
    return new SiteDefaults(Options.parse(fields[0]), byQueue, profiled, fields[2].equals("true"));
  }

  boolean profiles(String queue) {
    return profiled.contains(ALL) || profiled.contains(queue);
  }

  @Override
  public String toString() {
    StringBuilder line = new StringBuilder(options.toString());
    if (!profiled.isEmpty() || !byQueue.isEmpty()) {
      line.append('\t').append(Text.commas(profiled)).append('\t').append(preloads);
    }
    for (Map.Entry<String, Options> queue : byQueue.entrySet()) {
      line.append('\t').append(queue.getKey()).append('\t').append(queue.getValue());
    }
    return line.toString();
  }
}
