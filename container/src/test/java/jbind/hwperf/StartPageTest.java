package jbind.hwperf;

import static jbind.hwperf.HwperfSite.PARANOID;
import static jbind.hwperf.HwperfSite.assertHas;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.util.List;
import jbind.cluster.Guest;
import jbind.testing.Manual;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A new user types the commands of docs/start.md, and that of docs/counters.md. */
class StartPageTest {
  private final HwperfSite site = new HwperfSite(Guest.shared());

  @BeforeEach
  void start() {
    site.use(HwperfSite.SLURM);
    site.cluster().root("echo 3 >" + PARANOID).ok();
  }

  @AfterEach
  void clean() {
    site.clean();
  }

  private String asTyped(String commands) {
    return site.user(
        """
        unset JBIND; folder=$(mktemp -d); trap 'rm -r "$folder"' EXIT; cd "$folder"
        ln -s /bin/true app
        """
            + commands);
  }

  private static String commandsUnder(String heading) {
    return Manual.blocks("start.md", heading, "sh");
  }

  @Test
  void aJobIsBoundAndProfiled() {
    String bound = asTyped(commandsUnder("Bind a job"));
    assertLinesMatch(
        List.of(
            "jbind: task 0 nths 2 gpus  cpus [-,0-9]+", "jbind: task 1 nths 2 gpus  cpus [-,0-9]+"),
        bound.lines().sorted().toList(),
        bound);
    assertHas("jbind: profile of 2 ranks on 1 node: ", asTyped(commandsUnder("Profile it")));
  }

  /** The guest has no counters, so perf only shows that the kernel let it ask. */
  @Test
  void perfIsAdmittedOnlyWithTheConstraint() {
    String command = commandsUnder("Read a hardware counter");
    assertHas("Performance counter stats for './app'", asTyped(command));
    site.assertIdleAndClosed();
    assertHas("perf_event_paranoid", asTyped("! " + command.replace("--constraint=hwperf", "")));
  }

  /** The kernel says that the guest has no such events only to those whom it admits. */
  @Test
  void theProfileIsAdmittedOnlyWithTheConstraint() {
    String command =
        "export JBIND_PROFILE_SUMMARY=/dev/stderr\n"
            + Manual.blocks("counters.md", "Counters and GPUs in a profile", "sh");
    assertHas("\"state\":\"absent\"", asTyped(command));
    site.assertIdleAndClosed();
    assertHas("\"state\":\"closed\"", asTyped(command.replace("--constraint=hwperf", "")));
  }
}
