package jbind.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import jbind.base.BadInputException;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.HwperfKeys;
import jbind.hwperf.policy.Settings;
import jbind.os.Ownership;
import jbind.site.SiteDefaults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteConfigTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("jbind.checkout"));
  private static final Path EVERY_KEY =
      CHECKOUT.resolve("helper/src/test/resources/jbind/config/every-key-0.1.yaml");

  private static final Both DEFAULTS = new Both("", Settings.DEFAULTS);

  @TempDir Path directory;

  private record Both(String options, Settings hwperf) {}

  private static Both read(Path file) {
    SiteConfig config = SiteConfig.load(file);
    return new Both(SiteDefaults.read(config).toString(), HwperfKeys.read(config));
  }

  private Path file(String text) throws IOException {
    Path file = Files.writeString(directory.resolve("jbind.yaml"), text);
    return Files.setAttribute(file, "unix:mode", 0644);
  }

  private static String refusal(Path file) {
    return assertThrows(BadInputException.class, () -> read(file)).getMessage();
  }

  @Test
  void aMissingFileAndTheExampleGiveTheDefaults() throws IOException {
    assertEquals(DEFAULTS, read(directory.resolve("none")));
    String example = Files.readString(CHECKOUT.resolve("prolog/jbind.yaml.example"));
    assertEquals(DEFAULTS, read(file(example)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "# nothing\n", "---\n", "binding:\nhwperf:\n  nvidia:\n"})
  void aFileThatSaysNothingGivesTheDefaults(String text) throws IOException {
    assertEquals(DEFAULTS, read(file(text)));
  }

  @Test
  void readsEveryKeyOfTheFirstReleaseHoweverItWasSaved() throws IOException {
    Both expected =
        new Both(
            "off",
            new Settings(
                -1,
                "/run/lock/likwid",
                false,
                Map.of("/proc/sys/kernel/kptr_restrict", "0"),
                new Settings.Nvidia(true, List.of("nvidia-persistenced"), "nvidia-smi -pl 400"),
                new Settings.Monitoring(
                    List.of("collectd", "ldmsd@sampler.service"),
                    List.of(new Settings.Pause("dcgmi profile --pause", "dcgmi profile --resume"))),
                Settings.Holders.DRAIN,
                30));
    String text = Files.readString(EVERY_KEY);
    for (String saved :
        List.of(
            text,
            "\uFEFF" + text.replace("\n", "  \r\n\r\n"),
            text.replace("true", "Yes").replace("hwperf", "HWPerf").replace("drain", "Drain"),
            text.replace("[nvidia-persistenced]", "nvidia-persistenced").replace("30", "'30'"))) {
      assertEquals(expected, read(file(saved)), saved);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "windows-1252", "UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
  void aCommentCanBeInAnyEncoding(String encoding) throws IOException {
    String text = Files.readString(EVERY_KEY);
    Both clean = read(file(text));
    byte[] saved =
        ("# J\u00fcrgen\u2019s\n" + text.replace("\n", " # \u00e9\n")).getBytes(encoding);
    assertEquals(clean, read(Files.write(file(""), saved)));
  }

  @Test
  void aValueThatIsNotUtf8IsRefusedAndNotMisread() throws IOException {
    String text = "hwperf:\n  nvidia_after_reload: /opt/caf\u00e9\n";
    assertEquals("/opt/caf\u00e9", read(file(text)).hwperf().nvidia().afterReload());
    String message = refusal(Files.write(file(""), text.getBytes(ISO_8859_1)));
    assertTrue(
        message.contains(":2: nvidia_after_reload has a character that is not UTF-8"), message);
  }

  @Test
  void aFileThatIsLoadedOnceKeepsItsFirstAnswer() throws IOException {
    Supplier<SiteConfig> broken = SiteConfig.loadOnce(file("["));
    Supplier<SiteConfig> valid = SiteConfig.loadOnce(file("hwperf: {nvidia: true}"));
    file("");
    assertThrows(BadInputException.class, broken::get);
    assertTrue(HwperfKeys.read(valid.get()).nvidia().enabled());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hwperf:~  nvidai: true                    | :2: unknown key 'nvidai'; did you mean 'nvidia'?
          bindng:                                   | :1: unknown key 'bindng'; did you mean 'binding'?
          hwperf:~  nvidia: maybe                   | :2: nvidia must be true or false
          hwperf:~  nvidia: true~  nvidia: false    | :3: 'nvidia' is given twice
          hwperf:~  perf_event_paranoid: 3          | :2: perf_event_paranoid must be a number from -1 to 2
          hwperf:~  likwid_lock: likwid.lock        | :2: likwid_lock must be an absolute path
          hwperf:~  sysctls:~    ../../etc/motd: 1  | :3: '../../etc/motd' is not a sysctl's full name
          hwperf:~  sysctls:~    kernel.x:          | :3: 'kernel.x' needs a value
          hwperf:~  nvidia_services: a b            | :2: 'a b' is not a unit's name
          hwperf:~  counter_holders: ignore         | :2: counter_holders must be kill or drain
          hwperf: {monitoring: {commands: [{pause: a}]}} | :1: 'resume' needs a value
          hwperf: true                              | :1: hwperf must hold lines
          binding:~  options: [a]                   | :2: options must be a single value
          binding:~\toptions: a                     | :2: not valid YAML
          binding: !!java.io.File [a]               | :1: not valid YAML
          """)
  void aMistakeIsNamedWithItsLine(String text, String expected) throws IOException {
    Path file = file(text.replace('~', '\n'));
    assertTrue(refusal(file).startsWith(file + expected), refusal(file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hwperf:\n  nvidai: true", "hwpref:\n  nvidia: true", "hwperf:\nmonitoring: a"})
  void aMistakeInHwperfLeavesBindingAlone(String mistake) throws IOException {
    SiteConfig config = SiteConfig.load(file("binding:\n  options: smt:2\n" + mistake));
    assertEquals("smt:2", SiteDefaults.read(config).toString());
    assertThrows(BadInputException.class, () -> HwperfKeys.read(config));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"binding:\n  options: of", "bindng:\n  options: off", "binding:\noptions: off"})
  void aMistakeInBindingLeavesHwperfAlone(String mistake) throws IOException {
    SiteConfig config = SiteConfig.load(file("hwperf:\n  nvidia: true\n" + mistake));
    assertTrue(HwperfKeys.read(config).nvidia().enabled());
    assertThrows(BadInputException.class, () -> SiteDefaults.read(config));
  }

  @Test
  void theSecondVersionAddsOnlyTheHooksTimeout() throws IOException {
    Both first = read(file(Files.readString(EVERY_KEY)));
    assertEquals(
        Budget.UNLIMITED, HwperfKeys.hookTimeout(SiteConfig.load(directory.resolve("jbind.yaml"))));
    Path second = file(Files.readString(EVERY_KEY.resolveSibling("every-key-0.2.yaml")));
    assertEquals(first, read(second));
    assertEquals(300, HwperfKeys.hookTimeout(SiteConfig.load(second)));
  }

  @Test
  void theThirdVersionAddsPartitionsAndProfilingHoweverItWasSaved() throws IOException {
    String text = Files.readString(EVERY_KEY.resolveSibling("every-key-0.3.yaml"));
    Settings hwperf = read(file(Files.readString(EVERY_KEY))).hwperf();
    for (String saved :
        List.of(
            text,
            "\uFEFF" + text.replace("\n", " \r\n\r\n"),
            text.replace("profiling", "Profiling").replace("partitions", "PARTITIONS"))) {
      SiteConfig config = SiteConfig.load(file(saved));
      SiteDefaults defaults = SiteDefaults.read(config);
      assertEquals("{trial=smt:1, GPU=on}", defaults.byQueue().toString());
      assertEquals(List.of("trial", "GPU"), defaults.profiled());
      assertTrue(defaults.preloads());
      assertEquals("/var/log/jbind", SiteDefaults.summaries(config));
      assertEquals(hwperf, HwperfKeys.read(config));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'profiling: {summaries: logs}', must be syslog or the whole path",
    "'profiling: {partition: all}', did you mean",
    "'binding: {partitions: {trial: of}}', binding.partitions"
  })
  void aMistakeInTheKeysForPartitionsIsNamed(String text, String cause) throws IOException {
    String message = refusal(file(text));
    assertTrue(message.contains(cause), message);
  }

  @Test
  void refusesWhatOthersCanWrite() throws IOException {
    Path file = file("binding:\n");
    for (int mode : new int[] {0664, 0646}) {
      Files.setAttribute(file, "unix:mode", mode);
      assertTrue(refusal(file).contains("others can write"));
    }
    Files.setAttribute(file, "unix:mode", 0644);
    Files.setAttribute(directory, "unix:mode", 0777);
    assertTrue(refusal(file).endsWith("chmod go-w " + directory.toRealPath()));
  }

  @Test
  void rootRefusesAnotherUsersFile() throws IOException {
    assumeTrue(Ownership.self() == 0, "only root can give a file away");
    Path file = Files.setAttribute(file("binding:\n"), "unix:uid", 1234);
    assertTrue(refusal(file).contains("others can write"));
  }

  @Test
  void refusesAHugeFile() throws IOException {
    assertTrue(refusal(file("#".repeat(300_000))).contains("256 KiB"));
  }

  @Test
  void anyEditGivesAConfigurationOrAMessageThatNamesTheFile() throws IOException {
    String text = Files.readString(EVERY_KEY);
    String typed = " \n\t:-[]{}&*!|>'\"#%@?\\x0~\0";
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      StringBuilder edited = new StringBuilder(text);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        edited.setCharAt(
            random.nextInt(text.length()), typed.charAt(random.nextInt(typed.length())));
      }
      Path file = file(edited.toString());
      try {
        assertTrue(read(file).hwperf().seconds() > 0);
      } catch (BadInputException e) {
        assertTrue(e.getMessage().startsWith(file.toString()), e.getMessage());
      }
    }
  }
}
