package jbind.job;

import java.util.List;
import jbind.account.Cause;

/**
 * All that is said of one run of a job.
 *
 * @param request flags for the next time, or empty
 */
public record JobReport(
    JobRun job, String user, JobAccount account, List<Cause> causes, String request) {
  public static JobReport of(JobRun job) {
    JobAccount account = new JobAccount(job);
    return new JobReport(
        job,
        System.getProperty("user.name"),
        account,
        JobCauses.of(job, account),
        new NextRequest(job, account).flags());
  }
}
