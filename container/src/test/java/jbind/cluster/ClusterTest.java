package jbind.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import jbind.testing.Result;
import org.junit.jupiter.api.Test;

/** The test clusters are what the other tests take them for. */
class ClusterTest {
  @Test
  void guestReportsScriptsFaithfully() {
    Guest guest = Guest.shared();
    String script = "whoami; echo 'é: $x' >/dev/stderr; exit 3";
    assertEquals(new Result(script, 3, "user1\n", "é: $x\n"), guest.user(script));
    assertThrows(AssertionError.class, () -> guest.run("user2", Duration.ofSeconds(1), "sleep 99"));
    guest.write("/tmp/a b/c", "600", "it's");
    assertEquals("600 root\nit's", guest.root("cd '/tmp/a b'; stat -c '%a %U' c; cat c").text());
  }

  @Test
  void guestHasFourDomainsAndTheKernelOfTheHeaders() {
    Guest guest = Guest.shared();
    assertEquals(
        List.of("0-3", "4-7", "8-11", "12-15"),
        guest.user("cat /sys/devices/system/node/node*/cpulist").lines());
    guest.root("test -f /lib/modules/$(uname -r)/build/Makefile").ok();
  }

  @Test
  void resetEndsJobsAndResumesTheNode() {
    Guest guest = Guest.shared();
    guest.useSlurm(Slurm.DEFAULT);
    guest.user("sbatch --wrap 'sleep 999'").ok();
    guest.root("scontrol update NodeName=n1 State=drain Reason=test").ok();
    guest.resetSlurm();
    assertEquals("idle", guest.user("squeue -h; sinfo -h -o %t").text());
  }

  @Test
  void containerRunsSlurm2411OnTwoNodes() {
    Container container = Container.shared();
    container.useSlurm(Slurm.DEFAULT);
    assertTrue(container.user("srun --version").text().contains(" 24.11."));
    assertEquals(
        List.of("n1", "n2"), container.user("srun -N2 printenv SLURMD_NODENAME | sort").lines());
  }

  @Test
  void cleanContainerHasNoJbind() {
    try (Container container = Container.clean()) {
      container.user("test ! -e /opt/jbind").ok();
    }
  }
}
