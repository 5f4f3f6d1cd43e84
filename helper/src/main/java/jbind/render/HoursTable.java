package jbind.render;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jbind.base.Amounts;
import jbind.base.Text;
import jbind.hours.HoursByName;
import jbind.hours.HoursByUse;
import jbind.hours.Resource;
import jbind.hours.SiteHours;

/** A site's largest losses as tables for people. The page shows the same cells. */
public final class HoursTable {
  private static final int MOST_ROWS = 10;
  private static final int MOST_NAME_CHARS = 40;

  private HoursTable() {}

  public static void print(SiteHours site, PrintWriter out) {
    findings(site).forEach(out::println);
    for (Resource resource : Resource.values()) {
      for (List<List<String>> table : tables(site, resource)) {
        out.print("\n" + Columns.align(table));
      }
    }
  }

  static List<String> findings(SiteHours site) {
    List<String> lines = new ArrayList<>();
    for (Resource resource : Resource.values()) {
      HoursByUse total = site.total(resource);
      if (total.jobs() > 0) {
        lines.add(
            "%s %s held %s %s-hours and lost %s (%s)."
                .formatted(
                    total.jobs(),
                    total.jobs() == 1 ? "job" : "jobs",
                    hours(total.held()),
                    resource.word(),
                    hours(total.lost()),
                    percent(total.lost(), total)));
      }
    }
    site.slowNodes()
        .forEach(
            (name, node) ->
                lines.add(
                    "Node %s is slow for everyone: blamed in %s of %s jobs, and by %s of %s users."
                        .formatted(
                            Text.oneLine(name),
                            node.blamedJobs(),
                            node.jobs(),
                            node.agreeingUsers(),
                            node.users())));
    return lines.isEmpty() ? List.of("No job's line was found.") : lines;
  }

  /** Each table starts with its heading. A table without rows is left out. */
  static List<List<List<String>>> tables(SiteHours site, Resource resource) {
    List<List<List<String>>> tables = new ArrayList<>();
    tables.add(causes(site.total(resource), resource));
    site.rankings().forEach(ranking -> tables.add(top(ranking, resource)));
    tables.removeIf(table -> table.size() == 1);
    return tables;
  }

  private static List<List<String>> causes(HoursByUse total, Resource resource) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("cause", "lost " + resource.word() + "-hours", "of held"));
    for (String cause : total.causes()) {
      rows.add(List.of(cause, hours(total.lostTo(cause)), percent(total.lostTo(cause), total)));
    }
    return rows;
  }

  private static List<List<String>> top(HoursByName ranking, Resource resource) {
    List<List<String>> rows = new ArrayList<>();
    String lost = "lost " + resource.word() + "-hours";
    rows.add(List.of(ranking.kind(), lost, "of held", "jobs", "main cause"));
    List<HoursByName.Ranked> all = ranking.byLoss(resource);
    for (HoursByName.Ranked row : all.subList(0, Math.min(MOST_ROWS, all.size()))) {
      rows.add(cells(shown(row.name()), row.hours().of(resource)));
    }
    HoursByUse remainder = ranking.remainder().of(resource);
    if (remainder.jobs() > 0) {
      rows.add(cells("(merged for lack of room)", remainder));
    }
    return rows;
  }

  private static List<String> cells(String name, HoursByUse own) {
    String cause = Objects.toString(own.mainCause(), "-");
    return List.of(name, hours(own.lost()), percent(own.lost(), own), "" + own.jobs(), cause);
  }

  private static String shown(String name) {
    if (name.codePointCount(0, name.length()) > MOST_NAME_CHARS) {
      return Text.oneLine(name.substring(0, name.offsetByCodePoints(0, MOST_NAME_CHARS))) + "...";
    }
    return name.isEmpty() ? "(unknown)" : Text.oneLine(name);
  }

  private static String hours(double hours) {
    return Amounts.rough(hours);
  }

  private static String percent(double lost, HoursByUse of) {
    return Amounts.percent(of.held() > 0 ? Math.min(1, lost / of.held()) : 0);
  }
}
