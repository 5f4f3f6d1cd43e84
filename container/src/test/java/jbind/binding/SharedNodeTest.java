package jbind.binding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Jobs and steps that have only part of the node stay within it. */
class SharedNodeTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @Test
  void aJobGetsOnlyTheCoresThatAnotherHasLeft() {
    Probes jobs =
        Probes.run(
            GUEST,
            """
            salloc -n6 --distribution=block:block env -i PATH=$PATH salloc -n10 srun -n5 probe
            """);
    jobs.expect("cpus", "6", "8", "10", "12", "14");
  }

  @Test
  void concurrentExactStepsShareNoCore() {
    Probes steps =
        Probes.run(
            GUEST,
            """
            cd "$(mktemp -d)"
            echo 'probe $1; touch $1; until [ -e a ] && [ -e b ]; do sleep 0.2; done' >meet
            salloc -n16 bash -c 'for step in a b; do srun --jbind=smt:1 --exact -n2 -c4 sh meet $step & done; wait'
            """);
    steps.expectAll("JBIND_ACTIVE", "1").expect("OMP_NUM_THREADS", "2", "2", "2", "2");
    assertEquals(
        List.of(0, 2, 4, 6, 8, 10, 12, 14),
        steps.values("cpus").stream()
            .flatMap(cpus -> List.of(cpus.split(",")).stream())
            .map(Integer::valueOf)
            .sorted()
            .toList(),
        steps.result()::toString);
  }

  @Test
  void aBareExclusiveStepKeepsToItsOwnCores() {
    Probes steps =
        Probes.run(
            GUEST,
            """
            srun --exclusive -n1 -c4 --distribution=block:block --jbind=off probe slurm
            srun --exclusive -n1 -c4 --distribution=block:block --jbind probe jbind
            """);
    steps.labelled("slurm").expect("cpus", "0-3");
    steps.labelled("jbind").expect("cpus", "0,2");
  }
}
