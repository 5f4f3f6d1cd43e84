package jbind.binding;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The memory policy that the kernel applies to each rank. */
class MemoryTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @Test
  void bindKeepsARankToItsDomain() {
    Probes.run(GUEST, "srun -n4 -c4 --jbind=mem:bind probe")
        .expect("policy", "bind:0", "bind:1", "bind:2", "bind:3");
  }

  @Test
  void preferredNamesItsDomain() {
    Probes.run(GUEST, "srun -n4 -c4 --jbind=mem:preferred probe")
        .expect("policy", "prefer:0", "prefer:1", "prefer:2", "prefer:3");
  }

  @Test
  void interleaveCoversTheDomainsThatARankSpans() {
    Probes.run(GUEST, "srun -n2 -c8 --jbind=mem:interleave probe")
        .expect("cpus", "0-7", "8-15")
        .expect("JBIND_MEMS", "0-1", "2-3")
        .expect("policy", "interleave:0-1", "interleave:2-3");
  }
}
