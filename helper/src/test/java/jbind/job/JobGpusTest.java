package jbind.job;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.account.Cause;
import jbind.account.Launch;
import jbind.profile.Tally;
import jbind.render.EntryJson;
import jbind.samples.JobLine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job of one step judges its GPUs as that step does. The samples are made up. */
class JobGpusTest {
  private static final JobLine STEP =
      new JobLine(
          "slurm-7.0",
          "app",
          false,
          0,
          0,
          Map.of(
              "JBIND_JOB", "salloc",
              "SLURM_JOB_ID", "7",
              "SLURM_JOB_NUM_NODES", "1",
              "SLURM_JOB_CPUS_PER_NODE", "2",
              "SLURM_GPUS_ON_NODE", "2"));

  private static JobReport jobOf(Launch launch) {
    Tally tally = new Tally();
    tally.addLines(launch.file(0));
    tally.facts().job = STEP;
    tally.facts().startedNs = 0;
    tally.facts().seconds = tally.profile().account().seconds();
    String line =
        EntryJson.of(
            JobFacts.of(STEP),
            tally.facts(),
            tally.profile(),
            tally.timeline(),
            RecordFolder.Room.FOR_DETAILS);
    List<Entry> entries = List.of(Entry.parse(line).orElseThrow());
    return JobReport.of(new JobRun(entries, false, 2e9, job -> Optional.empty()));
  }

  private static String names(List<Cause> causes) {
    return String.join(" ", causes.stream().map(Cause::name).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "0.95, 0.95, 0.5, 0, '', ''",
    "0.7, 0.7, 0.5, 0, communication, ''",
    "0.7, 0.7, 0, 0.9, '', ''",
    "0.8, 0, 0, 0.9, unused, --gpus=1",
    "0.8, 0.002, 0, 0, unused, --gpus=1"
  })
  void aJobHasTheCausesOfItsOnlyStep(
      double first, double second, double mpi, double asleep, String causes, String request) {
    Launch launch =
        new Launch(
                1,
                2,
                each -> {
                  each.mpi = mpi;
                  each.asleep = asleep;
                })
            .withGpus(first, second);
    assertEquals(causes, names(launch.profile().account().causes()));
    assertEquals(causes, names(jobOf(launch).causes()));
    assertEquals(request, jobOf(launch).request());
  }
}
