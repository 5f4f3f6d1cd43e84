package jbind.watch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jbind.account.Accounting;
import jbind.account.Launch;
import jbind.measure.InShell;
import jbind.profile.Efficiency;
import jbind.render.SampleFormats;
import jbind.samples.NodeSamples;
import org.junit.jupiter.api.Test;

/** A stand-in procfs gives exact figures; the last tests watch real ranks. */
class WatchTest extends InShell {
  private void write(String file, String text) throws IOException {
    Files.createDirectories(directory.resolve(file).getParent());
    Files.writeString(directory.resolve(file), text);
  }

  /** Each thread is its state, mask and preemptions, as "R 0-3 10". */
  private void process(int pid, int parent, String environ, int ticks, String... threads)
      throws IOException {
    write(pid + "/environ", environ.replace(' ', '\0'));
    write(
        pid + "/stat",
        "%d (a) b) S %d%s %d 0 0 0 20 0 %d 0 7%s %d 0 0\n"
            .formatted(
                pid,
                parent,
                " 0".repeat(9),
                ticks,
                threads.length,
                " 0".repeat(27),
                environ.hashCode()));
    for (int i = 0; i < threads.length; i++) {
      write(
          pid + "/task/" + (pid + i) + "/status",
          "Name:\tapp\nState:\t%s\nCpus_allowed_list:\t%s\nnonvoluntary_ctxt_switches:\t%s\n"
              .formatted((Object[]) threads[i].split(" ", -1)));
    }
  }

  private static String bound(int rank, String cpus) {
    return "JBIND_ACTIVE=1 JBIND_RANK="
        + rank
        + " JBIND_SIZE=2 JBIND_CPUS="
        + cpus
        + " JBIND_MEMS=0 SLURM_JOB_ID=12 SLURM_STEP_ID=0";
  }

  private Sample twice(String job) {
    Watch watch = new Watch(directory, job);
    watch.sample(1, false);
    return watch.sample(1, true);
  }

  private static String each(Sample sample, Function<Sample.RankSample, Object> fact) {
    return sample.ranks().stream().map(fact).map(String::valueOf).collect(Collectors.joining(" "));
  }

  @Test
  void ratesCoverARanksChildren() throws IOException {
    Watch watch = new Watch(directory, "");
    for (int time = 1; time <= 2; time++) {
      process(100, 1, bound(0, "0-1"), 0, "S 0-1 0");
      process(50, 100, "SCRUBBED=1", 400 * time, "R 0 " + 10 * time, "R 1 " + 4 * time);
      process(200, 1, bound(1, "2-3"), 200 * time, "R 2-3 0", "S 2-3 0", "S 2-3 0");
      write(
          "50/numa_maps",
          "1 default anon=3 dirty=3 N0=1 N1=2 kernelpagesize_kB=2048\n2 default file=/lib mapped=9 N1=9 kernelpagesize_kB=4\n");
      Sample sample = watch.sample(2, true);
      assertEquals(
          time == 1 ? "null null" : "200.0 100.0", each(sample, Sample.RankSample::cpuPercent));
      assertEquals(
          time == 1 ? "null null" : "7.0 0.0",
          each(sample, Sample.RankSample::involuntarySwitchesPerSecond));
      assertEquals(time == 1 ? "null" : "0.75", String.valueOf(sample.balance()));
      assertEquals("4194304 null", each(sample, Sample.RankSample::remoteMemoryBytes));
      assertEquals("3[] 3[]", each(sample, rank -> rank.threads() + "" + rank.warnings()));
    }
  }

  @Test
  void aWrapperScriptDoesNotHideAShrunkMask() throws IOException {
    process(100, 1, bound(0, "0-3"), 0, "S 0-3 0");
    process(110, 100, bound(0, "0-3"), 0, "R 0 0", "R 0 0");
    assertHas(
        "oversubscribed: 2 runnable threads on 1 CPU.*shrunk since launch, from CPUs 0-3 to 0",
        each(twice(""), Sample.RankSample::warnings));
  }

  @Test
  void ranksOnTheSameCpuOversubscribeEachOther() throws IOException {
    process(100, 1, bound(0, "0"), 0, "R 0 0");
    process(200, 1, bound(1, "0"), 0, "R 0 0");
    assertEquals("true true", each(twice(""), Sample.RankSample::oversubscribed));
  }

  @Test
  void nestedRanksReplaceTheOneThatWaitsForThem() throws IOException {
    process(100, 1, bound(0, "0-1"), 0, "S 0-1 0");
    process(110, 100, bound(0, "0"), 0, "S 0 0");
    process(120, 100, bound(1, "1"), 0, "S 1 0");
    process(300, 1, bound(0, "nonsense"), 0, "S 1 0");
    assertEquals("110 120", each(twice("12"), Sample.RankSample::pid));
    assertEquals("110 120", each(twice("12.0"), Sample.RankSample::pid));
    assertEquals("", each(twice("1"), Sample.RankSample::pid));
  }

  @Test
  void anOldProcessThatExecsIntoARankIsFound() throws IOException {
    Watch watch = new Watch(directory, "");
    process(100, 1, "", 0, "S 0 0");
    IntStream.range(0, 20).forEach(i -> watch.sample(1, false));
    process(100, 1, bound(0, "0"), 0, "S 0 0");
    IntStream.range(0, 8).forEach(i -> watch.sample(1, false));
    assertEquals("100", each(watch.sample(1, false), Sample.RankSample::pid));
  }

  @Test
  void theLastSecondsOfALaunchShowItsGpus() {
    Accounting accounting = new Accounting();
    String file = new Launch(1, 2, second -> {}).withGpus(0.2, 0.3).file(0);
    accounting.add(NodeSamples.read(file).node().last(10));
    Sample sample =
        new Sample(
            "noon", null, Efficiency.UNKNOWN, List.of(), Map.of("job", accounting.account()));
    assertHas(
        "(?s)75% gpu-starved: .*^  GPU 0 on n0, of rank 0: 20% busy.*^  GPU 1 on n0, of rank 1: 30% busy",
        SampleFormats.table(sample));
    assertHas("\"gpu\":1,\"ranks\":\\[1],\"busy\":0.3,", SampleFormats.json(sample));
  }

  @Test
  void theManualsExampleShowsBothRanks() throws Exception {
    script("app", "touch ready$JBIND_RANK; exec sleep 600");
    String table =
        sh(
            "export SLURM_JOB_ID=$$\n"
                + example("watch").replace("&\n", "& await '[[ -e ready0 && -e ready1 ]]'\n"));
    assertHas("(?s)^\\d+ +0 +\\d+ +sleep .*^\\d+ +1 +\\d+ +sleep .*^evenness of CPU use", table);
  }

  @Test
  void startsFirstAndOutlivesRanksThatMisbehave() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
    script("app", "exec taskset -c ${JBIND_CPUS%%[-,]*} sh -c 'yes >/dev/null & yes >/dev/null'");
    sh(
        """
        jbind watch --job j$$ --interval 0.1 --format json >lines &
        await '[[ -s lines ]]'
        SLURM_JOB_ID=j$$ jbind run -n 1 -o gpu:off ./app &
        await 'grep -q "oversubscribed.:true,.mask_shrunk.:true" lines'
        kill $!
        await 'tail -n1 lines | grep -qF "ranks\\":[]"'
        """);
    for (String line : Files.readAllLines(directory.resolve("lines"))) {
      assertTrue(JsonParser.parseString(line).getAsJsonObject().has("balance"), line);
    }
  }

  @Test
  void endsWhenItsReaderDoes() throws Exception {
    assertHas(
        "\"ranks\":\\[\\]", sh("jbind watch --job none --interval 0.1 --format json | head -n1"));
  }
}
