package jbind;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import jbind.base.Text;
import jbind.job.JobFacts;
import jbind.profile.JobProfile;
import jbind.profile.LaunchFolder;
import jbind.profile.SummaryFile;
import jbind.profile.Tally;
import jbind.recording.Recorder;
import jbind.render.ProfileFormats;
import jbind.render.ProfileJson;
import jbind.samples.JobLine;

/**
 * Prints a launch's summary, and adds it to its job's record. The collector of its last node starts
 * this, with a line of input for each of that node's ranks. The argument, if any, is the launch's
 * folder.
 *
 * <p>Every profiled launch waits for this code, so it uses no lambdas, streams, formats, regular
 * expressions or reflection.
 */
public final class SummaryMain {
  private SummaryMain() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    summarise(
        new String(System.in.readAllBytes(), UTF_8),
        args.length > 0 ? new LaunchFolder(Path.of(args[0])) : null,
        System.getenv(),
        System.err);
  }

  /** The folder may be null. */
  public static void summarise(
      String lines, LaunchFolder folder, Map<String, String> variables, PrintStream log)
      throws InterruptedException {
    Tally tally = new Tally();
    tally.addLines(lines);
    boolean needsOthers = folder != null && !tally.hasAllRanks();
    if (needsOthers && !folder.addTo(tally)) {
      return;
    }
    JobProfile profile = tally.isEmpty() ? null : tally.profile();
    // This comes last, so that srun still finds the folder if this process is killed before.
    boolean taken = folder != null && folder.take();
    if (profile != null && (taken || !needsOthers)) {
      tell(tally, profile, variables, log);
    }
    if (taken) {
      folder.remove();
    }
  }

  private static void tell(
      Tally tally, JobProfile profile, Map<String, String> variables, PrintStream log)
      throws InterruptedException {
    JobLine line = tally.facts().job;
    JobFacts job = line == null ? null : JobFacts.of(line);
    boolean isQuiet = line != null && line.isQuiet();
    Recorder recorder =
        job == null
            ? null
            : new Recorder(
                job,
                tally,
                profile,
                variables,
                isQuiet ? new PrintStream(OutputStream.nullOutputStream()) : log);
    boolean isWholeJob = job != null && line.launch().equals(JobLine.WHOLE_JOB);
    // The steps of a job that is profiled as a whole leave the summary to it.
    boolean isLeftToJob =
        isWholeJob
            ? recorder.record()
            : job != null
                && job.isCovered()
                && !line.variables().get("JBIND_JOB").endsWith("terminal");
    if (!isQuiet && !isLeftToJob) {
      log.print("jbind: " + String.join("\njbind:   ", ProfileFormats.lines(profile)) + "\n");
    }
    String file = variables.getOrDefault("JBIND_PROFILE_SUMMARY", "");
    try {
      if (!file.isEmpty() && !(isWholeJob && recorder.hadSteps())) {
        SummaryFile.write(Path.of(file), ProfileJson.of(profile) + "\n", log);
      }
    } catch (IOException e) {
      log.println(Text.oneLine("jbind: warning: cannot write " + file + " (" + e + ")"));
    }
    if (job != null && !isWholeJob) {
      recorder.record();
    }
  }
}
