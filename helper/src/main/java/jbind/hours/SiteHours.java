package jbind.hours;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import jbind.base.Amounts;
import jbind.base.Text;

/** The hours of a site's jobs: in total, and by user, program and node. */
public final class SiteHours {
  private static final int MOST_NAMES = 10_000;
  private static final int MOST_NODES = 20_000;

  /** Among fewer jobs, it is usual for one to hold most of the hours. */
  private static final int MANY_JOBS = 100;

  final LeftOut badLines = new LeftOut("lines left out as damaged, false or too new");
  final LeftOut badFiles = new LeftOut("files not read to their end");

  private final HeldHours total = new HeldHours();
  private final Map<String, NodeBlame> blame = new HashMap<>();
  private final HoursByName users = new HoursByName("user", MOST_NAMES, name -> {});
  private final HoursByName programs = new HoursByName("program", MOST_NAMES, name -> {});
  private final HoursByName nodes = new HoursByName("node", MOST_NODES, blame::remove);
  private final Map<Resource, ReportedJob> largest = new EnumMap<>(Resource.class);

  SiteHours() {}

  void add(ReportedJob job) {
    total.add(job.hours(), 1);
    users.add(job.user(), job.hours(), 1);
    programs.add(job.program(), job.hours(), 1);
    for (ReportedJob.ListedNode node : job.nodes()) {
      String name = job.nameOf(node);
      nodes.add(name, job.hours(), (double) node.cores() / job.cores());
      blame.computeIfAbsent(name, unused -> new NodeBlame()).add(job.user(), node.blamed());
    }
    for (Resource resource : Resource.values()) {
      largest.merge(resource, job, (a, b) -> held(a, resource) >= held(b, resource) ? a : b);
    }
  }

  private static double held(ReportedJob job, Resource resource) {
    return job.hours().of(resource).held();
  }

  public HoursByUse total(Resource resource) {
    return total.of(resource);
  }

  public List<HoursByName> rankings() {
    return List.of(users, programs, nodes);
  }

  public SortedMap<String, NodeBlame> slowNodes() {
    SortedMap<String, NodeBlame> slow = new TreeMap<>(blame);
    slow.values().removeIf(node -> !node.isSlow());
    return slow;
  }

  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    badLines.warning().ifPresent(warnings::add);
    badFiles.warning().ifPresent(warnings::add);
    rankings().forEach(ranking -> ranking.warning().ifPresent(warnings::add));
    // A false line can stay within the limits and still outweigh a small site.
    largest.forEach(
        (resource, job) -> {
          double share = held(job, resource) / total(resource).held();
          if (total(resource).jobs() >= MANY_JOBS && share > 0.5) {
            warnings.add(
                "one job of %s claims %s of all %s-hours; check that its line is true"
                    .formatted(Text.quote(job.user()), Amounts.percent(share), resource.word()));
          }
        });
    return warnings;
  }
}
