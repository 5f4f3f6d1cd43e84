package jbind.binding;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A step that was planned before needs no Java, and one that finds Java broken still runs. */
class PlanCacheTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @Test
  void onlyAMissStartsJava() {
    String step = "srun -n4 -c4 probe";
    Probes.run(GUEST, step);
    assertEquals("700 user1", GUEST.user("stat -c '%a %U' /dev/shm/jbind-$UID").text());

    // Covered, not removed, so that the installation looks unchanged.
    GUEST.root("mount --bind /bin/false /opt/jbind/lib/jbind/java").ok();
    try {
      Probes.run(GUEST, step).expect("cpus", "0-3", "4-7", "8-11", "12-15").expectNoMessages();
      Probes miss =
          Probes.run(GUEST, "srun -n4 -c4 --jbind=threads:7 probe")
              .expectAll("JBIND_ACTIVE", UNSET);
      assertEquals(1, miss.messages().size(), miss.result()::toString);
    } finally {
      GUEST.root("umount $(readlink -f /opt/jbind/lib/jbind/java)").ok();
    }
  }
}
