package jbind.hwperf.grant;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jbind.base.BadInputException;
import jbind.hwperf.policy.Job;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.Failures;
import jbind.hwperf.switches.Host;
import jbind.hwperf.switches.NvidiaDriver;
import jbind.hwperf.switches.Switch;
import jbind.hwperf.switches.Switches;

/** Describes the node, and what a hook would do to it. It takes no lock and writes nothing. */
public record Status(Host host, Supplier<Settings> settings) {
  /**
   * The job that the journal names, whether it still runs or not.
   *
   * @throws IOException if the journal is damaged
   */
  public Optional<String> grantedJob() throws IOException {
    return new State(host).journal().map(Journal::job);
  }

  /** {@code job} is the caller's own, whose refusal is shown. */
  public List<String> describe(Optional<String> job) throws IOException {
    List<String> lines = new ArrayList<>();
    Optional<Journal> journal = new State(host).journal();
    if (journal.isEmpty()) {
      lines.add("closed");
    } else {
      String state = journal.get().complete() ? "open: " : "changing, or interrupted: ";
      lines.add(state + journal.get().grantee());
      list(journal.get().switches(), lines);
    }
    if (job.isPresent() && host.exists(State.notice(job.get()))) {
      String notice = host.read(State.notice(job.get()));
      lines.add(notice.isEmpty() ? "hwperf was refused; the reason is in syslog" : notice);
    }
    if (host.exists(Switches.PARANOID)) {
      lines.add("perf_event_paranoid: " + host.read(Switches.PARANOID));
    }
    try {
      lines.addAll(describeSite(settings.get()));
    } catch (BadInputException e) {
      lines.add("nothing can be granted: " + e.getMessage());
    }
    return lines;
  }

  public List<String> previewProlog(Job job) {
    List<String> lines = new ArrayList<>(previewRevoke(Optional.empty()));
    try {
      Optional<Scope> scope = job.request();
      if (scope.isEmpty()) {
        lines.add("would grant nothing: " + job.id() + " did not ask for hwperf");
      } else {
        List<Switch> switches = Hooks.decide(host, settings.get(), job, scope.get());
        lines.add("would grant: job=" + job.id() + " scope=" + scope.get().word());
        list(switches, lines);
      }
    } catch (IOException | RuntimeException e) {
      lines.add("would refuse: " + Failures.cause(e));
    }
    return lines;
  }

  /** What this job's epilog would revoke or, without a job, what {@code revoke} would. */
  public List<String> previewRevoke(Optional<String> job) {
    Optional<Journal> found;
    try {
      found = new State(host).journal();
    } catch (IOException e) {
      return List.of("would set every switch to its closed value, and fail: " + e.getMessage());
    }
    if (found.isEmpty()) {
      return List.of("nothing to revoke");
    }
    Journal journal = found.get();
    if (job.isPresent() && !journal.endsWith(job.get())) {
      return List.of("would leave another job's grant: " + journal.grantee());
    }
    List<String> lines = new ArrayList<>(List.of("would revoke: " + journal.grantee()));
    list(journal.switches(), lines);
    return lines;
  }

  private List<String> describeSite(Settings site) throws IOException {
    List<String> lines = new ArrayList<>();
    if (!site.likwidLock().isEmpty() && host.exists(site.likwidLock())) {
      int owner = host.ownership(site.likwidLock()).uid();
      lines.add("LIKWID: the lock belongs to uid " + Integer.toUnsignedString(owner));
    }
    NvidiaDriver.Method method = new NvidiaDriver(host).method();
    if (method != NvidiaDriver.Method.NO_DRIVER) {
      boolean off = !site.nvidia().enabled() && method != NvidiaDriver.Method.ALREADY_OPEN;
      lines.add("NVIDIA: " + (off ? "not turned on by the site" : method.description()));
    }
    return lines;
  }

  private static void list(List<Switch> switches, List<String> lines) {
    for (Switch each : switches) {
      lines.add("  " + each.name() + ": " + each.change());
    }
  }
}
