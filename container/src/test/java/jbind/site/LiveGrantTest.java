package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.cluster.Guest;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.Test;

/** The deb on a real kernel, while a job has the counters. */
class LiveGrantTest {
  /** With a database of its own, since the machine's is large and the guest reads slowly. */
  private static final String DPKG =
      "dpkg --admindir=/tmp/dpkg --log=/dev/null --force-depends --force-unsafe-io ";

  /** No fault for the doctor here, since the guest's Slurm constrains cores. */
  private static final Slurm THREADS_AS_CORES =
      Slurm.DEFAULT
          .node("CoresPerSocket=8 ThreadsPerCore=1")
          .conf("SlurmdParameters=config_overrides");

  private static final String PARANOID = "cat /proc/sys/kernel/perf_event_paranoid";
  private static final String JOURNAL = "cat /run/jbind-hwperf/journal";

  @Test
  void upgradingKeepsAGrantAndRemovingRevokesIt() {
    String debs = BuildHost.debs();
    Guest guest = Guest.shared();
    String closed = guest.root(PARANOID).text();
    try {
      // Unpacking is enough for the hooks, and spares making an archive twice.
      guest.root("mkdir /tmp/dpkg && " + DPKG + "--unpack " + debs + "/jbind_*.deb").ok();
      guest.root("ln -sf /usr/share/jbind/slurm/job_submit.lua /etc/slurm/").ok();
      String[] lines = Guide.blocks("Turn on hwperf", "conf").lines().toArray(String[]::new);
      guest.useSlurm(THREADS_AS_CORES.conf(lines));
      guest
          .user(
              """
              sbatch --exclusive --constraint=hwperf --wrap 'touch granted; sleep 999'
              until rm granted 2>/dev/null; do sleep 0.3; done
              """)
          .ok();
      assertEquals("0", guest.root(PARANOID).text());
      String journal = guest.root(JOURNAL).text();
      DoctorsOutput.of(guest.root("jbind doctor --timeout 120").ok())
          .has("ok slurm plugin", "ok slurm hooks", "ok slurm partitions", "ok grant: .* running");

      assertTrue(guest.root(DPKG + "-i " + debs + "/next/jbind_*.deb").text().contains(") over ("));
      assertEquals("0", guest.root(PARANOID).text());
      assertEquals(journal, guest.root(JOURNAL).text());

      guest.root(DPKG + "--remove jbind").ok();
      assertEquals(closed, guest.root(PARANOID).text());
      guest.root(JOURNAL).hasStatus(1);
      guest.root("test ! -e /usr/lib/jbind").ok();
    } finally {
      guest.root(DPKG + "--purge jbind; rm -rf /tmp/dpkg /etc/slurm/job_submit.lua");
    }
  }
}
