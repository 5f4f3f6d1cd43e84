package jbind.hwperf.grant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.policy.Settings;
import jbind.hwperf.switches.KernelValue;
import jbind.hwperf.switches.LikwidLock;
import jbind.hwperf.switches.NvidiaDevice;
import jbind.hwperf.switches.NvidiaReload;
import jbind.hwperf.switches.PausedMonitor;
import jbind.hwperf.switches.Unit;
import jbind.os.Ownership;
import org.junit.jupiter.api.Test;

class JournalTest {
  private static final Journal SAMPLE =
      new Journal(
          "slurm-7",
          1234,
          Scope.ALL,
          Settings.Holders.KILL,
          true,
          List.of(
              new Unit("collectd", 120),
              new NvidiaReload(
                  Map.of("EnableMSI", "1", "RmProfilingAdminOnly", "1"),
                  List.of("nvidia", "nvidia_uvm"),
                  List.of("nvidia-persistenced"),
                  "nvidia-smi -pl 400",
                  120),
              new NvidiaDevice(
                  "profiler-device",
                  "/dev/nvidia-caps/nvidia-cap4324",
                  true,
                  new Ownership(0, 0, 0400),
                  "1",
                  1234,
                  120),
              new PausedMonitor("dcgmi profile --pause", "dcgmi profile --resume", 120),
              new KernelValue("/proc/sys/kernel/nmi_watchdog", "1", ""),
              new LikwidLock("/var/run/likwid.lock", new Ownership(0, 0, 0600), 1234),
              new KernelValue("/proc/sys/kernel/perf_event_paranoid", "3", "0")));

  @Test
  void versionOneStaysReadable() throws IOException {
    assertEquals(
        SAMPLE, Journal.parse(Files.readString(FakeNode.RESOURCES.resolve("journal-1.json"))));
  }

  @Test
  void readsWhatItWrites() {
    Journal journal = SAMPLE.with(new PausedMonitor("a \"b\"\n\\", "é", 1)).withComplete(false);
    assertEquals(journal, Journal.parse(journal.text()));
  }

  @Test
  void userIdsAreUnsigned() {
    Journal journal =
        new Journal("flux-1", (int) 3000000000L, Scope.CPU, Settings.Holders.KILL, true, List.of());
    OnFakeNode.assertHas("\"uid\":3000000000,", journal.text());
    assertEquals(journal, Journal.parse(journal.text()));
  }

  @Test
  void noPartOfAJournalPassesForAWholeOne() {
    String text = SAMPLE.text().strip();
    for (int length = 0; length < text.length(); length++) {
      String part = text.substring(0, length);
      assertThrows(RuntimeException.class, () -> Journal.parse(part), part);
    }
  }

  @Test
  void anUnknownVersionOrSwitchOrAMissingFieldIsDamage() {
    String text = SAMPLE.text();
    for (String changed :
        List.of(
            text.replace("\"version\":1", "\"version\":2"),
            text.replace("likwid\"", "other\""),
            text.replace("\"was\"", "\"wax\""))) {
      assertThrows(RuntimeException.class, () -> Journal.parse(changed), changed);
    }
  }
}
