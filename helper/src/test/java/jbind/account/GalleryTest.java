package jbind.account;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import jbind.profile.Tally;
import jbind.render.ProfileFormats;
import jbind.render.ProfileJson;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Judges the samples of real runs that {@code gallery/run --save} has kept. */
class GalleryTest {
  private static final Path SAVED =
      Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/gallery");

  /** {@code lost} has what the program itself timed, the largest first. */
  record Run(String name, JsonObject lost, String samples) {
    static Run named(String name) {
      try (InputStream in =
          new GZIPInputStream(Files.newInputStream(SAVED.resolve(name + ".jsonl.gz")))) {
        String[] parts = new String(in.readAllBytes(), UTF_8).split("\n", 2);
        return new Run(name, JsonParser.parseString(parts[0]).getAsJsonObject(), parts[1]);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    Account account() {
      return Launch.profileOf(samples).account();
    }

    boolean hasTheRightCauseFirst() {
      return account().causes().stream()
          .map(Cause::name)
          .findFirst()
          .equals(lost.keySet().stream().findFirst());
    }

    boolean hasTheRightShares() {
      Map<String, Double> told = new HashMap<>();
      account().causes().forEach(cause -> told.put(cause.name(), cause.share()));
      return lost.keySet().stream()
          .allMatch(
              cause ->
                  Math.abs(told.getOrDefault(cause, 0.0) - lost.get(cause).getAsDouble()) <= 0.1);
    }
  }

  private static List<Run> all() throws IOException {
    try (Stream<Path> files = Files.list(SAVED)) {
      return files
          .map(file -> Run.named(file.getFileName().toString().replace(".jsonl.gz", "")))
          .toList();
    }
  }

  @Test
  void nineteenOfTwentyRunsGetTheirCauseAndItsShare() throws IOException {
    List<Run> runs = all();
    List<String> wrong =
        runs.stream()
            .filter(run -> !run.hasTheRightCauseFirst() || !run.hasTheRightShares())
            .map(Run::name)
            .toList();
    assertTrue(runs.size() >= 100 && 20 * wrong.size() <= runs.size(), wrong::toString);
  }

  @Test
  void noRunIsPointedTheWrongWayAndAHealthyOneGetsNoCause() throws IOException {
    assertEquals(
        List.of(),
        all().stream().filter(run -> !run.hasTheRightCauseFirst()).map(Run::name).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "healthy-mpich | The job looks healthy",
        "uneven-openmpi | imbalance: rank 1 on \\S+ worked for 1.98 s, and the others for 0.38",
        "turns-quickly-mpich | imbalance: the ranks waited for each other by turns",
        "one-syncs-mpich | files: rank 0 on \\S+ spent .* while the others waited, .* pieces of 4.\\d KiB. Write less often",
        "mpi-io-openmpi | files: the ranks spent .* in MPI-IO",
        "reads | files: the program spent .* and read ",
        "one-naps-openmpi | idle: rank 0 on \\S+ slept for 1.19 s",
        "one-neighbour-mpich | neighbours: other processes took .* and rank 1 on",
        "quota | neighbours: a CPU quota",
        "script | serial: .* with only 1 thread",
        "mostly-serial-gcc-active | serial: the program kept 1.2 of 2 cores at work",
        "32-threads-clang-passive | crowded: .* from 32 on 2 cores. Use at most 2 threads",
        "piled-gcc-passive | crowded: .* queue for one core while another was free",
        "one-core-of-two | unused: no rank ran on 1 of the 2 cores",
      })
  void theEvidenceNamesWhoAndWhat(String name, String pattern) {
    String line = ProfileFormats.lines(Launch.profileOf(Run.named(name).samples)).get(1);
    assertTrue(line.matches(".*" + pattern + ".*"), line);
  }

  /** Two ranks did even work on two nodes of Slurm, and two busy loops shared the core on n2. */
  @Test
  void aNodeThatOthersSlowDownIsNamed() throws IOException {
    Path nodes = SAVED.resolveSibling("busy-node");
    Account account =
        Launch.profileOf(
                Files.readString(nodes.resolve("n1.jsonl")),
                Files.readString(nodes.resolve("n2.jsonl")))
            .account();
    Cause first = account.causes().get(0);
    assertEquals("neighbours", first.name());
    assertEquals(2.0 / 3, first.share(), 0.1);
    assertEquals(List.of("n2"), account.blamed());
    assertTrue(first.evidence().contains("rank 1 on n2 lost"), first::toString);
    assertTrue(first.advice().startsWith("It is the node and not the program"), first::toString);
  }

  @Test
  void aProgramWithoutMpiHearsNothingOfIt() {
    String lines = ProfileFormats.lines(Launch.profileOf(Run.named("pipeline").samples)).toString();
    assertTrue(!lines.contains("MPI") && !lines.contains("balance"), lines);
  }

  @ParameterizedTest
  @CsvSource({
    "schedstat, script, serial",
    "children, sleeping-pool, idle",
    "stat, neighbours-gcc-passive, neighbours",
    "io, syncs-gcc-passive, files",
    "vmstat, paging, paging"
  })
  void aSourceThatTheKernelLacksMakesItsCauseUnknown(String source, String name, String cause) {
    String samples =
        Run.named(name).samples.replace("\"missing\":\"\"", "\"missing\":\"" + source + " \"");
    Account account = Launch.profileOf(samples).account();
    assertEquals(null, account.shares().get(cause));
    assertEquals(List.of(), account.causes());
    assertTrue(
        account.unknown().contains(cause) && account.shares().get("unexplained") > 0.3,
        account::toString);
    assertTrue(account.unknownBecause().contains(source));
  }

  @Test
  void whateverIsDamagedTheSharesAddUpAndTheJsonIsWhole() {
    Random random = new Random(22);
    List<String> texts =
        Stream.of("uneven-and-syncs-mpich", "four-ranks-openmpi", "paging")
            .map(name -> Run.named(name).samples)
            .toList();
    int accounts = 0;
    for (int round = 0; round < 1500; round++) {
      StringBuilder text = new StringBuilder(texts.get(round % texts.size()));
      for (int faults = random.nextInt(4); faults >= 0; faults--) {
        int line = random.nextBoolean() ? 0 : text.indexOf("\n", random.nextInt(text.length()));
        int at = Math.min(text.length() - 1, Math.max(0, line) + random.nextInt(900));
        text.replace(
            at,
            at + random.nextInt(2),
            List.of("0", "9", "999999", "-", " ", "\"", "").get(random.nextInt(7)));
      }
      Tally tally = new Tally();
      tally.addLines(text.toString());
      Account account = tally.isEmpty() ? null : tally.profile().account();
      if (account != null) {
        List<Double> shares = account.shares().values().stream().filter(Objects::nonNull).toList();
        assertEquals(1, shares.stream().mapToDouble(share -> share).sum(), 0.002, text::toString);
        assertTrue(shares.stream().allMatch(share -> share >= 0), text::toString);
        String json = ProfileJson.of(tally.profile());
        assertTrue(JsonParser.parseString(json).isJsonObject() && !json.contains("NaN"), json);
        accounts++;
      }
    }
    assertTrue(accounts > 100);
  }
}
