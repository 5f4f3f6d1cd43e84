package jbind.job;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jbind.account.Cause;
import jbind.account.GpuLoad;
import jbind.account.Use;
import jbind.base.BadInputException;
import jbind.samples.JobLine;

/**
 * One line of a job's record: a step, the script, or the end of an allocation. docs/formats.md has
 * the keys, and later releases must go on reading every version.
 *
 * @param started in seconds since 1970
 * @param status as waitpid gives it
 * @param isLast whether later steps were left out, since the record was full
 * @param summary null for the end of an allocation
 */
public record Entry(
    int jbindRecord,
    JobFacts job,
    String name,
    String command,
    String busiest,
    double started,
    double seconds,
    int cores,
    int threads,
    int status,
    boolean hasEnded,
    boolean wasToldToEnd,
    boolean ranOutOfMemory,
    boolean isQuiet,
    boolean isLast,
    long memoryLimitBytes,
    List<HeldNode> hosts,
    List<Member> ranks,
    List<Track> timeline,
    JsonObject summary) {
  public static final int VERSION = 1;

  /** The name of the entry that salloc adds when it ends. */
  public static final String ALLOCATION = "allocation";

  private static final Gson JSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .create();

  public record HeldNode(String host, int cores) {}

  public record Member(int rank, String host, String cpus, String gpus) {}

  /** One lane of a timeline, of a {@code rank} or a {@code GPU}. */
  public record Track(String kind, int number, String host, String intervals) {}

  /** What is not known is null. */
  public record GpuFigure(Double busy, Long memoryBytes) {
    boolean mayBeInUse() {
      return busy == null || GpuLoad.showsUse(busy, memoryBytes);
    }
  }

  /** The parts of a summary that a job's account needs. */
  public record Figures(
      int size,
      Map<String, Double> account,
      List<Cause> causes,
      List<String> blamedNodes,
      List<GpuFigure> gpus,
      Double cpuSeconds,
      Long nodeMemoryBytes,
      Long memoryBytes,
      String unknownBecause,
      List<String> notes) {
    double share(Use use) {
      return Objects.requireNonNullElse(account.get(use.word()), 0.0);
    }
  }

  /** Empty if the line is damaged. */
  public static Optional<Entry> parse(String line) {
    try {
      Entry entry = JSON.fromJson(line, Entry.class);
      if (entry != null && entry.jbindRecord > VERSION) {
        throw new BadInputException(
            "the record is in version " + entry.jbindRecord + ", which needs a newer jbind");
      }
      return Optional.ofNullable(entry).filter(Entry::isWhole);
    } catch (JsonParseException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private boolean isWhole() {
    Figures figures = figures();
    return jbindRecord == VERSION
        && Stream.of(
                job,
                name,
                command,
                busiest,
                hosts,
                ranks,
                timeline,
                figures.account,
                figures.causes,
                figures.blamedNodes,
                figures.gpus,
                figures.notes)
            .allMatch(Objects::nonNull)
        && Stream.of(
                job.scheduler(), job.cluster(), job.id(), job.number(), job.name(), job.partition())
            .allMatch(Objects::nonNull)
        && Stream.of(
                hosts,
                ranks,
                timeline,
                figures.causes,
                figures.blamedNodes,
                figures.gpus,
                figures.notes)
            .allMatch(list -> list.stream().allMatch(Objects::nonNull))
        && hosts.stream().allMatch(host -> host.host != null)
        && ranks.stream()
            .allMatch(rank -> rank.host != null && rank.cpus != null && rank.gpus != null)
        && timeline.stream()
            .allMatch(track -> track.kind != null && track.host != null && track.intervals != null)
        && figures.causes.stream()
            .allMatch(
                cause -> cause.name() != null && cause.evidence() != null && cause.advice() != null)
        && figures.account.values().stream()
            .allMatch(share -> share == null || (share >= 0 && share <= 1))
        && seconds >= 0
        && seconds < 1e9
        && started >= 0
        && started < 1e11
        && cores >= 0
        && job.started() < 1e11;
  }

  public Figures figures() {
    return summary == null
        ? new Figures(
            0, Map.of(), List.of(), List.of(), List.of(), null, null, null, null, List.of())
        : JSON.fromJson(summary, Figures.class);
  }

  public boolean isStep() {
    return !name.equals(JobLine.WHOLE_JOB) && !name.equals(ALLOCATION);
  }

  double ended() {
    return started + seconds;
  }

  double coreSeconds(Use use) {
    return cores * seconds * figures().share(use);
  }

  /** The program that did the work, with its arguments. */
  public String shownCommand() {
    return command.isEmpty() ? busiest : command;
  }
}
