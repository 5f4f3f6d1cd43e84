package jbind.hwperf;

import static jbind.hwperf.HwperfSite.PARANOID;
import static jbind.hwperf.HwperfSite.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.util.List;
import jbind.cluster.Guest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The manual's set-up under Flux, through the setuid IMP, with the jobs of a guest user. */
class FluxImpTest {
  private static final String COUNTERS =
      "sh -c 'perf stat -a -e cpu-clock true 2>/dev/null && echo $(id -un) open"
          + " || echo $(id -un) closed'";

  private static FluxSystemInstance flux;

  @BeforeAll
  static void install() {
    if (FluxSystemInstance.canRun()) {
      flux = new FluxSystemInstance();
      flux.start();
      Guest.shared().root("echo 3 >" + PARANOID).ok();
    }
  }

  @BeforeEach
  void needsTheImp() {
    FluxSystemInstance.assumeImp();
  }

  @AfterEach
  void theNodeEndsClosedAndInService() {
    if (flux != null) {
      flux.awaitIdle();
      assertEquals("", flux.user("flux resource drain --no-header").text());
      assertEquals("3", flux.user("cat " + PARANOID).text());
    }
  }

  @AfterAll
  static void remove() {
    if (flux != null) {
      flux.remove();
    }
  }

  @Test
  void onlyTheJobThatAsksHasOpenCounters() {
    assertEquals("user1 closed", flux.user("flux run -N1 -x " + COUNTERS).text());
    flux.awaitIdle();
    flux.takeEndedUnits();

    assertEquals("user1 open", flux.user("flux run -N1 -x --requires=hwperf " + COUNTERS).text());
    flux.awaitIdle();
    assertEquals(List.of("prolog 0", "epilog 0", "housekeeping 0"), flux.takeEndedUnits());

    // No job asks here, because its prolog would close what the epilog had left open.
    assertEquals("user1 closed", flux.user(COUNTERS).text());
  }

  @Test
  void aRefusalReachesTheUserAndDrainsNothing() {
    Guest.shared().write("/etc/jbind/jbind.yaml", "644", "hwperf: [");
    try {
      flux.user("flux run -N1 -x --requires=hwperf --output=$HOME/imp.out " + COUNTERS).ok();
      String output = flux.user("cat imp.out").text();
      assertHas("jbind: hwperf was refused on n1", output);
      assertHas("user1 closed", output);
    } finally {
      Guest.shared().root("rm -f /etc/jbind/jbind.yaml ~user1/imp.out").ok();
    }
  }

  @Test
  void theSitesOwnSettingsWorkBesideJbinds() {
    assertEquals(
        "8 batch,hwperf", flux.user("flux resource list -s up -no '{ncores} {properties}'").text());
    assertLinesMatch(
        List.of("alloc-check.so", "perilog.so"), flux.owner("flux jobtap list | sort").lines());
    assertHas("unsatisfiable", flux.user("flux submit -N65 true").hasStatus(1).stderr());
    assertHas("jbind", flux.user("flux submit -n1 --requires=hwperf true").hasStatus(1).stderr());
  }

  @Test
  void doctorAgreesWithTheManual() {
    List<String> findings = flux.user("jbind doctor | grep -E '^\\S+ +flux '").lines();
    assertHas("the broker can start the hooks", findings.toString());
    assertEquals(
        List.of(), findings.stream().filter(line -> !line.matches("(?i)(ok|note) .*")).toList());
  }
}
