package jbind.site;

import static jbind.site.DoctorTest.HOOKS;

import jbind.cluster.Container;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@code jbind doctor} where Slurm is configured otherwise, or not at all. */
class DoctorOnOtherSitesTest {
  private final Container node = Container.shared();

  @AfterEach
  void undo() {
    node.root("rm -rf /etc/slurm/{prolog,epilog}.d /run/jbind").ok();
  }

  private DoctorsOutput doctor() {
    return DoctorsOutput.of(node.root("rm -rf /run/jbind; jbind doctor"));
  }

  @Test
  void nothingSetUpIsNoFault() {
    node.useSlurm(Slurm.DEFAULT.withoutPlugin());
    doctor().faults("warning slurm hooks: no Prolog is jbind's");
    String update = "scontrol update NodeName=n1 ActiveFeatures=%1$s AvailableFeatures=%1$s";
    node.root(update.formatted("fast")).ok();
    DoctorsOutput withoutFeature = doctor();
    node.root(update.formatted("hwperf,nohwperf,fast") + "; mv /etc/slurm{,.away}").ok();
    try {
      withoutFeature.faults().has("note slurm plugin", "note slurm hooks: hwperf is not set up");
      doctor().faults().has("note scheduler", "ok libhwloc");
    } finally {
      node.root("mv /etc/slurm{.away,}").ok();
    }
  }

  @Test
  void aSiteWithItsOwnScriptsAndManyFaults() {
    node.write("/etc/slurm/prolog.d/site", "755", "#!/bin/sh\nexec " + HOOKS + "prolog\n");
    node.write("/etc/slurm/epilog.d/site", "755", "#!/bin/sh\n# " + HOOKS + "epilog\n");
    boolean single =
        !node.root("grep -o 'ThreadsPerCore=1 ' /run/cluster/hardware").stdout().isEmpty();
    node.useSlurm(
        Slurm.DEFAULT
            .node(
                "CPUs=2 SocketsPerBoard=1 CoresPerSocket=%d ThreadsPerCore=%d"
                    .formatted(single ? 1 : 2, single ? 2 : 1))
            .conf(
                "SlurmdParameters=config_overrides",
                "Prolog=/etc/slurm/prolog.d/*",
                "Epilog=/etc/slurm/epilog.d/*",
                "PreemptType=preempt/partition_prio",
                "PreemptMode=SUSPEND,GANG",
                "PartitionName=shared Nodes=ALL Default=YES PreemptMode=OFF",
                "PartitionName=low Nodes=ALL Hidden=YES",
                "PartitionName=elsewhere Nodes=n2",
                "PartitionName=forced Nodes=ALL OverSubscribe=FORCE:2 PreemptMode=OFF"));
    doctor()
        .faults(
            "error slurm plugin: n1 has ThreadsPerCore=. and the hardware has",
            "error slurm hooks: no Epilog is jbind's",
            "warning slurm PrologFlags: without Contain",
            "warning slurm filter: JobSubmitPlugins lacks lua",
            "error slurm partitions: low has PreemptMode=GANG,SUSPEND",
            "warning slurm partitions: forced has OverSubscribe=FORCE:2");
    node.root("ln -s " + HOOKS + "epilog /etc/slurm/epilog.d/jbind").ok();
    doctor().has("warning slurm hooks: if .*/site fails.*zz-jbind");
    node.root("mv /etc/slurm/epilog.d/{,zz-}jbind").ok();
    doctor().has("ok slurm hooks: .*/site and .*/zz-jbind");
    node.root("ln -sf /gone/libexec/jbind/epilog /etc/slurm/epilog.d/zz-jbind").ok();
    doctor().has("error slurm hooks: .*/zz-jbind is missing");
  }
}
