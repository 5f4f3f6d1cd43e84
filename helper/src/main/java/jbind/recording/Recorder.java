package jbind.recording;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.job.Entry;
import jbind.job.JobFacts;
import jbind.job.JobReport;
import jbind.job.RecordFolder;
import jbind.job.RecordFolder.Room;
import jbind.profile.JobProfile;
import jbind.profile.Tally;
import jbind.render.EntryJson;
import jbind.render.JobJson;
import jbind.render.JobLines;
import jbind.samples.JobLine;

/**
 * Adds a launch that has ended to its job's record. If the job ends with it, this also prints the
 * job's summary and sends the site its line. A file system may hang, so a thread does it.
 */
public final class Recorder extends Thread {
  /** So long may it keep a job, and a job that ended badly asks its scheduler too. */
  private static final long STEP_MS = 1000;

  private static final long JOB_MS = 3000;

  private final JobFacts job;
  private final Tally tally;
  private final JobProfile profile;
  private final Map<String, String> variables;
  private final PrintStream log;

  private volatile boolean hasToldOfJob;
  private volatile boolean hadSteps;

  /** Without a tally and a profile, it closes the record of an salloc. */
  public Recorder(
      JobFacts job,
      Tally tally,
      JobProfile profile,
      Map<String, String> variables,
      PrintStream log) {
    this.job = job;
    this.tally = tally;
    this.profile = profile;
    this.variables = variables;
    this.log = log;
    setDaemon(true);
  }

  private boolean endsJob() {
    return tally == null || tally.facts().job.launch().equals(JobLine.WHOLE_JOB);
  }

  /** Returns whether the job's summary was printed, or was to be kept quiet. */
  public boolean record() throws InterruptedException {
    start();
    join(endsJob() ? JOB_MS : STEP_MS);
    return hasToldOfJob;
  }

  public boolean hadSteps() {
    return hadSteps;
  }

  @Override
  public void run() {
    try {
      RecordFolder records = RecordFolder.of(variables);
      Room room = records == null || endsJob() ? Room.FOR_DETAILS : records.roomForStep(job);
      if (endsJob()) {
        endJob(records);
      } else if (room != Room.NONE) {
        String line = line(job, room);
        store(records, line);
        if (!job.isCovered() && SiteLine.mayBeWanted()) {
          tellSite(Jobs.report(Entry.parse(line).stream().toList(), false));
        }
      }
    } catch (IOException | BadInputException e) {
      warn(e);
    }
  }

  private String line(JobFacts facts, Room room) {
    return tally == null
        ? EntryJson.ofAllocationsEnd(facts, System.currentTimeMillis() / 1e3)
        : EntryJson.of(facts, tally.facts(), profile, tally.timeline(), room);
  }

  private void endJob(RecordFolder records) throws IOException {
    List<Entry> entries = new ArrayList<>(new Jobs(variables).entries(job.fileName()));
    hadSteps = entries.stream().anyMatch(Entry::isStep);
    Entry.parse(line(job, Room.FOR_DETAILS)).ifPresent(entries::add);
    Optional<JobReport> report = Jobs.report(entries, false);
    if (report.isPresent()) {
      store(records, line(job.asEnded(report.get().job()), Room.FOR_DETAILS));
      if (entries.stream().anyMatch(entry -> entry.summary() != null && !entry.isQuiet())) {
        log.print("jbind: " + String.join("\njbind:   ", JobLines.summary(report.get())) + "\n");
      }
    }
    hasToldOfJob = true;
    if (SiteLine.mayBeWanted()) {
      tellSite(report);
    }
  }

  private void store(RecordFolder records, String line) {
    try {
      if (records != null) {
        records.add(job, line);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  /** One warning for a job is enough, however many steps it has. */
  private void warn(Exception e) {
    if (endsJob() || !job.isCovered()) {
      log.println(Text.oneLine("jbind: warning: cannot keep the job's record (" + e + ")"));
    }
  }

  private static void tellSite(Optional<JobReport> report) {
    report.ifPresent(known -> SiteLine.send(known.user(), JobJson.forSite(known)));
  }
}
