package jbind.hwperf.grant;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.Job;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.Failures;
import jbind.hwperf.switches.Host;
import jbind.hwperf.switches.Switch;
import jbind.hwperf.switches.Switches;

/**
 * The rule: counters are open only while one job has the node alone, only because it asked, and
 * afterwards every setting is as it was. A method throws only when a restoration failed.
 */
public final class Hooks {
  private final Host host;
  private final Supplier<Settings> settings;
  private final Caller caller;
  private final Budget budget;
  private final State state;
  private final Log log;
  private final Revocation revocation;

  /** {@code settings} may throw {@link BadInputException}; revoking does not depend on it. */
  public Hooks(
      Host host, Supplier<Settings> settings, PrintWriter out, Caller caller, Budget budget) {
    this.host = host;
    this.caller = caller;
    this.budget = budget;
    host.finishBy(budget.end());
    this.settings = settings;
    this.state = new State(host);
    this.log = new Log(host, out);
    this.revocation = new Revocation(host, log);
  }

  public void prolog(Job job) throws IOException {
    Closeable lock;
    try {
      lock = state.lock();
    } catch (State.Busy e) {
      if (state.hasJournal()) {
        throw log.error("cannot close the node for job=" + job.id() + ": " + e.getMessage(), e);
      }
      request(job).ifPresent(scope -> refuse(job, e));
      return;
    } catch (IOException e) {
      revokeIf(journal -> true);
      request(job).ifPresent(scope -> refuse(job, e));
      return;
    }
    try (lock) {
      // The job's own grant goes too: a requeued job keeps its id, but is judged anew.
      revokeIf(journal -> true);
      Optional<Scope> scope = request(job);
      if (scope.isPresent()) {
        grant(job, scope.get());
      }
    }
  }

  public void epilog(String job) throws IOException {
    try {
      lockAndRevokeIf(journal -> journal.endsWith(job));
    } catch (State.Busy e) {
      // A late epilog can meet the next job's prolog, whose work is not its concern.
      if (state.journal().filter(journal -> journal.job().equals(job)).isPresent()) {
        throw log.error("restoration failed: job=" + job + ": " + e.getMessage(), e);
      }
    }
  }

  public void revoke() throws IOException {
    lockAndRevokeIf(journal -> true);
  }

  private void lockAndRevokeIf(Predicate<Journal> due) throws IOException {
    Closeable lock;
    try {
      lock = state.lock();
    } catch (State.Busy e) {
      throw e;
    } catch (IOException e) {
      // If the lock cannot be taken, no grant can be under way either, and closing is always safe.
      lock = () -> {};
    }
    try {
      revokeIf(due);
    } finally {
      lock.close();
    }
  }

  private void revokeIf(Predicate<Journal> due) throws IOException {
    Optional<Journal> journal;
    try {
      journal = state.journal();
    } catch (IOException damage) {
      throw revocation.closeAll(damage, settingsOrDefaults());
    }
    if (journal.isPresent() && due.test(journal.get())) {
      revocation.revoke(journal.get());
    }
  }

  private Optional<Scope> request(Job job) {
    try {
      host.finishBy(budget.endOfGranting());
      state.removeNotice(job.id());
      return job.request();
    } catch (IOException | RuntimeException e) {
      refuse(job, e);
      return Optional.empty();
    }
  }

  private void grant(Job job, Scope scope) throws IOException {
    Journal journal = null;
    try {
      Settings site = settings.get();
      // From here on, the prolog of a job that arrives sees the journal, and waits to revoke.
      journal = save(new Journal(job.id(), job.uid(), scope, site.holders(), false, List.of()));
      for (Switch next : decide(host, site, job, scope)) {
        caller.confirmWaiting(job.id());
        journal = save(journal.with(next));
        next.open(host);
      }
      caller.confirmWaiting(job.id());
      log.notice("granted: " + save(journal.withComplete(true)).grantee());
    } catch (IOException | RuntimeException e) {
      try {
        host.finishBy(budget.end());
        if (journal != null) {
          revocation.undo(journal);
        }
      } finally {
        refuse(job, e);
      }
    }
  }

  /** The switches to open; throws if there is to be no grant. Changes nothing. */
  static List<Switch> decide(Host host, Settings site, Job job, Scope scope) throws IOException {
    job.confirmAlone();
    List<Switch> switches = Switches.find(host, site, scope, job.uid());
    if (switches.isEmpty()) {
      throw new Refusal("the site lets jbind open none of the counters that the job asked for");
    }
    return switches;
  }

  private Journal save(Journal journal) throws IOException {
    state.save(journal);
    return journal;
  }

  private void refuse(Job job, Exception cause) {
    host.finishBy(budget.end());
    String reason = Text.oneLine(Failures.cause(cause));
    log.notice("refused: job=" + job.id() + ": " + reason);
    try {
      job.tell(reason);
    } catch (IOException | RuntimeException e) {
      log.out().println("jbind: cannot tell the job's owner: " + Failures.cause(e));
    }
  }

  private Settings settingsOrDefaults() {
    try {
      return settings.get();
    } catch (BadInputException e) {
      log.out().println("jbind: " + e.getMessage() + "; closing the default switches only");
      return Settings.DEFAULTS;
    }
  }
}
