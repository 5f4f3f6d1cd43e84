package jbind.recording;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import jbind.job.Entry;
import jbind.job.JobFacts;
import jbind.job.JobReport;
import jbind.job.JobRun;
import jbind.job.RecordFolder;
import jbind.job.SchedulersView;
import jbind.os.Ownership;
import jbind.profile.LaunchFolder;
import jbind.profile.Tally;
import jbind.render.EntryJson;

/**
 * Finds the user's jobs, in their records and in the folders of launches that run or were killed.
 */
public final class Jobs {
  private final RecordFolder records;
  private final Map<String, List<LaunchFolder>> unrecorded = new HashMap<>();

  public Jobs(Map<String, String> variables) throws IOException {
    records = RecordFolder.of(variables);
    for (LaunchFolder folder : LaunchFolder.all(variables, Ownership.self())) {
      Tally tally = new Tally();
      folder.peek(tally, true);
      JobFacts job = tally.facts().job == null ? null : JobFacts.of(tally.facts().job);
      if (job != null) {
        unrecorded.computeIfAbsent(job.fileName(), name -> new ArrayList<>()).add(folder);
      }
    }
  }

  /** The runs whose names pass, those that still have launches first, and then the newest. */
  private List<String> names(Predicate<String[]> wanted) {
    Set<String> names = new LinkedHashSet<>(unrecorded.keySet());
    names.addAll(records == null ? List.of() : records.newestFirst());
    return names.stream()
        .filter(
            name ->
                name.matches("[^.]+\\.[^.]+\\.\\d{1,6}\\.[^.]*")
                    && wanted.test(name.split("\\.", -1)))
        .toList();
  }

  /** The newest first. */
  public List<JobReport> recent(int most) throws IOException {
    List<String> all = names(parts -> true);
    List<JobReport> reports =
        read(all.subList(0, Math.min(all.size(), most + unrecorded.size())), all);
    return reports.stream()
        .sorted(Comparator.comparingDouble(report -> -report.job().started))
        .limit(most)
        .toList();
  }

  /** The last run of the job, or of each task if it is an array. */
  public List<JobReport> withId(String typed) throws IOException {
    String id = JobFacts.plain(typed.strip());
    List<String> names = names(parts -> parts[0].startsWith(id + "_"));
    boolean isArray = !names.isEmpty();
    names = isArray ? names : names(parts -> parts[0].equals(id) || parts[1].equals(id));
    List<String> all = names;
    List<JobReport> reports =
        read(names.stream().filter(name -> !hasLaterRun(name, all)).toList(), all);
    reports.sort(Comparator.comparingDouble(report -> report.job().started));
    return isArray || reports.isEmpty()
        ? reports
        : reports.subList(reports.size() - 1, reports.size());
  }

  private static boolean hasLaterRun(String name, List<String> all) {
    String[] parts = name.split("\\.", -1);
    return all.contains(
        parts[0] + "." + parts[1] + "." + (Integer.parseInt(parts[2]) + 1) + "." + parts[3]);
  }

  private List<JobReport> read(List<String> names, List<String> all) throws IOException {
    List<JobReport> reports = new ArrayList<>();
    for (String name : names) {
      report(entries(name), hasLaterRun(name, all)).ifPresent(reports::add);
    }
    return reports;
  }

  static Optional<JobReport> report(List<Entry> entries, boolean hasLaterRun) {
    double now = System.currentTimeMillis() / 1e3;
    return entries.stream().allMatch(entry -> entry.summary() == null)
        ? Optional.empty()
        : Optional.of(JobReport.of(new JobRun(entries, hasLaterRun, now, SchedulersView::of)));
  }

  /** A launch that has just ended can be in both places. */
  List<Entry> entries(String name) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (LaunchFolder folder : unrecorded.getOrDefault(name, List.of())) {
      Tally tally = new Tally();
      folder.peek(tally, false);
      JobFacts job = tally.facts().job == null ? null : JobFacts.of(tally.facts().job);
      if (job != null && !tally.isEmpty()) {
        Entry.parse(
                EntryJson.of(
                    job,
                    tally.facts(),
                    tally.profile(),
                    tally.timeline(),
                    RecordFolder.Room.FOR_DETAILS))
            .ifPresent(entries::add);
      }
    }
    List<Entry> recorded = records == null ? List.of() : records.read(name);
    entries.removeIf(
        live ->
            recorded.stream()
                .anyMatch(
                    entry ->
                        entry.name().equals(live.name())
                            && Math.abs(entry.started() - live.started()) < 1));
    entries.addAll(recorded);
    return entries;
  }

  /** Where the records are, for a message. */
  public String place() {
    return records == null ? "no folder, since HOME is not set" : records.toString();
  }
}
