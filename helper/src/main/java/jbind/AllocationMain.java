package jbind;

import java.util.Map;
import jbind.job.JobFacts;
import jbind.recording.Recorder;
import jbind.samples.JobLine;

/**
 * Closes the record of an salloc that has ended, and prints its summary. It has salloc's variables.
 */
public final class AllocationMain {
  private AllocationMain() {}

  public static void main(String[] args) throws InterruptedException {
    Map<String, String> variables = System.getenv();
    JobFacts job = JobFacts.of(new JobLine(JobFacts.SLURM, "", false, 0, 0, variables));
    if (job != null) {
      new Recorder(job, null, null, variables, System.err).record();
    }
  }
}
