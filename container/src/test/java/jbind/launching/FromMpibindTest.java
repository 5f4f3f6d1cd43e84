package jbind.launching;

import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.cluster.Cluster;
import jbind.cluster.Container;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.Test;

class FromMpibindTest {
  private final Cluster cluster = Container.shared();

  @Test
  void withTheSitesSettingOldScriptsRun() {
    cluster.useSlurm(Slurm.DEFAULT.plugin("mpibind"));
    Probes probes =
        Probes.run(
            cluster,
            """
            salloc -Q -N1 --exclusive bash -ec '
                MPIBIND_RESTRICT=1 srun -n1 --mpibind=gpu:0,verbose probe option
                echo 0 >cpus; MPIBIND_RESTRICT=cpus srun -n1 probe file
                echo 1 >cpus; MPIBIND_RESTRICT=cpus srun -n1 probe file
                srun -n1 --mpibind=off probe off
                srun -n1 --jbind=on --mpibind=off probe both
                ! MPIBIND_TOPOFILE=missing.xml srun -n1 true'
            """);
    probes.labelled("option").expect("cpus", "1").expect("OMP_PLACES", "{1}");
    probes.labelled("file").expect("cpus", "0", "1");
    probes.labelled("off").expect("JBIND_ACTIVE", Probes.UNSET);
    probes.labelled("both").expect("JBIND_ACTIVE", "1");
    probes.expectMessages("task 0 nths 1 gpus  cpus 1", "missing.xml does not exist");
  }

  @Test
  void withoutItTheOptionIsLeftToMpibind() {
    cluster.useSlurm(Slurm.DEFAULT);
    assertTrue(cluster.user("srun --mpibind=on true").stderr().contains("unrecognized option"));
    Probes.run(cluster, "MPIBIND_RESTRICT=9999 srun -n1 probe").expect("JBIND_ACTIVE", "1");
  }
}
