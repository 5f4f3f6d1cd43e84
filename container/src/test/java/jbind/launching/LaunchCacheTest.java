package jbind.launching;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jbind.cluster.Cluster;
import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The caches and the helper under real Slurm, where root can change the node between steps. */
class LaunchCacheTest {
  private static final String CACHE = "/dev/shm/jbind-42001";
  private static final String HIDE_JAVA = "mv /opt/jbind/lib/jbind/java{,.away}";
  private static final String WHOLE_NODE = "srun -n4 -c4 probe";

  private final Cluster cluster = Guest.shared();

  @BeforeEach
  void start() {
    cluster.useSlurm(Slurm.DEFAULT);
  }

  @AfterEach
  void undo() {
    cluster
        .root(
            """
            [[ ! -L /opt/jbind/lib/jbind/java.away ]] || mv /opt/jbind/lib/jbind/java{.away,}
            if [[ $(</sys/devices/system/cpu/cpu14/online) == 0 ]]; then
                echo 1 >/sys/devices/system/cpu/cpu14/online
                # Version 1 cpusets do not get a CPU back by themselves.
                for set in $(find /sys/fs/cgroup/cpuset -mindepth 1 -type d); do echo 0-15 >$set/cpuset.cpus; done
            fi
            if mountpoint -q %1$s; then umount %1$s; fi
            if mountpoint -q /run/jbind-users; then umount /run/jbind-users; fi
            rm -rf %1$s /run/jbind/cache /etc/jbind/jbind.yaml
            """
                .formatted(CACHE))
        .ok();
  }

  @Test
  void afterWarmWholeNodeJobsStartNoJvmAndOthersRunOnWithAWarning() {
    cluster.useSlurm(Slurm.DEFAULT.gpus());
    cluster.root("rm -rf " + CACHE + "; jbind warm; " + HIDE_JAVA).ok();
    Probes probes =
        Probes.run(
            cluster,
            """
            if touch /run/jbind/cache/mine 2>/dev/null; then exit 1; fi
            srun -n4 -c4 probe cpus
            salloc -Q --exclusive --gres=gpu:4 srun -n4 probe gpus
            jbind-exec probe exec
            srun -n1 -c16 probe lone
            srun -n3 probe other
            """);
    probes.labelled("cpus").expect("cpus", "0-3", "4-7", "8-11", "12-15");
    probes.labelled("gpus").expect("CUDA_VISIBLE_DEVICES", "3", "2", "1", "0");
    probes.labelled("exec").expect("JBIND_ACTIVE", "1");
    probes.labelled("lone").expect("JBIND_ACTIVE", "1");
    probes.labelled("other").expect("JBIND_ACTIVE", Probes.UNSET, Probes.UNSET, Probes.UNSET);
    probes.expectMessages("keeping Slurm's binding on n1: Java is missing");
    assertEquals(
        "idle",
        cluster.root("until [[ -z $(squeue -h) ]]; do sleep 0.2; done; sinfo -ho %t").text());
  }

  @Test
  void aChangedConfigurationOrAnOfflineCpuLeavesNoStalePlan() {
    Probes.run(cluster, WHOLE_NODE).expectAll("OMP_NUM_THREADS", "4");
    cluster.write("/etc/jbind/jbind.yaml", "644", "binding:\n  options: smt:1\n");
    Probes.run(cluster, WHOLE_NODE).expect("cpus", "0,2", "4,6", "8,10", "12,14");
    cluster.root("rm /etc/jbind/jbind.yaml").ok();
    String rank = "taskset -c 12,13 env JBIND_RESTRICT=12-15 jbind-exec probe";
    Probes.run(cluster, rank).expect("cpus", "12");
    cluster.root("echo 0 >/sys/devices/system/cpu/cpu14/online; " + HIDE_JAVA).ok();
    Probes.run(cluster, rank).expectMessages("Java is missing");
    cluster.root("mv /opt/jbind/lib/jbind/java{.away,}").ok();
    Probes.run(cluster, "JBIND_RESTRICT=12-15 jbind-exec probe").expect("cpus", "12,15");
  }

  @Test
  void afterWarmAUsersPlansOutlastTheirDevShm() {
    cluster.root("jbind warm").ok();
    String rank = "JBIND=threads:3 jbind-exec probe";
    Probes.run(cluster, rank);
    cluster.root("rm -r " + CACHE + "; " + HIDE_JAVA).ok();
    Probes.run(cluster, rank).expect("OMP_NUM_THREADS", "3").expectNoMessages();
  }

  @Test
  void aBrokenConfigurationStopsNoJobAndBindsNoneThatDidNotAsk() {
    cluster.write(
        "/etc/jbind/jbind.yaml", "644", "binding:\n  options: off\nhwperf:\n  nvidai: true\n");
    Probes.run(cluster, WHOLE_NODE).expectAll("JBIND_ACTIVE", Probes.UNSET).expectNoMessages();
    cluster.write("/etc/jbind/jbind.yaml", "644", "binding: [\n");
    Probes.run(cluster, WHOLE_NODE)
        .expectAll("JBIND_ACTIVE", Probes.UNSET)
        .expectMessages("only jobs that ask.*jbind.yaml");
    Probes.run(cluster, "JBIND=on " + WHOLE_NODE).expectBound().expectMessages("jbind.yaml");
  }

  @Test
  void littleRoomUnderAMemoryLimitCostsAWarningAndNotTheJob() {
    cluster.useSlurm(
        Slurm.DEFAULT.conf("SelectTypeParameters=CR_Core_Memory").cgroup("ConstrainRAMSpace=yes"));
    Probes.run(cluster, "srun --mem=96M -n2 probe").expectAll("JBIND_ACTIVE", "1");
    // The blocked dd holds its buffer, and its exit status tells whether the kernel killed it.
    Probes.run(
            cluster,
            """
            cd "$(mktemp -d)"
            cat >job <<'END'
            set -o pipefail
            dd if=/dev/zero bs=160M count=1 status=none |
              { head -c 1 >/dev/null; srun -n3 --overlap probe </dev/null; cat >/dev/null; }
            END
            sbatch -Q --wait --mem=200 -n4 -o out --wrap 'bash job' && cat out && grep jbind: out >&2
            """)
        .expectAll("JBIND_ACTIVE", Probes.UNSET)
        .expectMessages("room under the job's memory limit");
  }

  @Test
  void theHelperIsTheKernelsFirstVictim() {
    cluster.root(HIDE_JAVA).ok();
    cluster.write(
        "/opt/jbind/lib/jbind/java",
        "755",
        "#!/bin/sh\nsleep 1; printf '%s\\0' \"say=score $(cat /proc/$$/oom_score_adj)\" end=\n");
    Probes.run(cluster, "srun -n2 --jbind=threads:11 probe").expectMessages("score 1000");
  }

  @Test
  void aFullReadOnlyOrPlantedCacheCostsOnlyTime() {
    String mount =
        "rm -rf %1$s; mkdir %1$s; mount -t tmpfs -o size=4k,mode=700,uid=42001 cache %1$s"
            .formatted(CACHE);
    cluster.root(mount + "; head -c 4096 /dev/zero >" + CACHE + "/filler").ok();
    Probes.run(cluster, WHOLE_NODE).expectAll("JBIND_ACTIVE", "1").expectNoMessages();
    cluster.root("mount -o remount,ro " + CACHE).ok();
    Probes.run(cluster, "jbind-exec probe").expect("JBIND_ACTIVE", "1").expectNoMessages();
    cluster
        .root(
            "umount %1$s; rmdir %1$s; install -d -o user1 /tmp/bait; ln -s /tmp/bait %1$s; chown -h user2 %1$s"
                .formatted(CACHE))
        .ok();
    Probes.run(cluster, "jbind-exec probe").expect("JBIND_ACTIVE", "1").expectNoMessages();
    cluster.root("rmdir /tmp/bait").ok();
  }
}
