package jbind.binding;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Where options come from, and which source wins. */
class OptionSourcesTest {
  private static final Guest GUEST = Guest.shared();

  @Nested
  class OnByDefault {
    @BeforeAll
    static void startSlurm() {
      GUEST.useSlurm(Slurm.DEFAULT);
    }

    @Test
    void stepsInheritFromSbatchAndCanOverrideIt() {
      Probes job =
          Probes.run(
              GUEST,
              """
              sbatch -Q --wait -o job.out <<'END'
              #!/bin/sh
              #SBATCH -n4 -c4 --jbind=smt:1
              srun -c4 probe inherits
              srun -c4 --jbind=smt:2 probe overrides
              srun -c4 --jbind=off probe off
              END
              cat job.out
              """);
      job.labelled("inherits")
          .expect("cpus", "0,2", "4,6", "8,10", "12,14")
          .expectAll("JBIND_ACTIVE", "1");
      job.labelled("overrides").expect("cpus", "0-3", "4-7", "8-11", "12-15");
      job.labelled("off").expectAll("JBIND_ACTIVE", UNSET);
    }

    @Test
    void stepsInheritFromSallocInAnyCaseAndSpacing() {
      Probes.run(GUEST, "salloc -n4 -c4 --jbind=' SMT : 1 ' srun -c4 probe")
          .expectAll("OMP_NUM_THREADS", "2");
    }

    @Test
    void theVariableGivesOptionsAndTheCommandLineBeatsIt() {
      Probes steps =
          Probes.run(
              GUEST,
              """
              JBIND=off srun -n4 -c4 probe off
              JBIND=off srun -n4 -c4 --jbind=on probe on
              JBIND=smt:2,threads:2 srun -n4 -c4 --jbind=threads:3 probe both
              """);
      steps.labelled("off").expectAll("JBIND_CPUS", UNSET).expectAll("OMP_NUM_THREADS", UNSET);
      steps.labelled("on").expectAll("JBIND_ACTIVE", "1");
      steps.labelled("both").expectAll("OMP_NUM_THREADS", "3");
      steps.expectNoMessages();
    }

    @Test
    void helpListsTheOptions() {
      Result help = GUEST.user("srun --help | grep -e --jbind && srun --jbind=help true 2>&1");
      assertTrue(help.stdout().contains("smt:"), help::toString);
    }
  }

  @Nested
  class OffByDefault {
    @Test
    void onlyThoseWhoAskAreBound() {
      GUEST.useSlurm(Slurm.DEFAULT.plugin("default_off"));
      Probes steps =
          Probes.run(
              GUEST,
              """
              srun -n4 -c4 probe silent
              srun -n4 -c4 --jbind probe flag
              JBIND=on srun -n4 -c4 probe variable
              salloc -n4 -c4 --jbind srun -c4 probe inherited
              """);
      steps.labelled("silent").expectAll("JBIND_CPUS", UNSET);
      for (String asked : List.of("flag", "variable", "inherited")) {
        steps.labelled(asked).expect("cpus", "0-3", "4-7", "8-11", "12-15");
      }
    }
  }
}
