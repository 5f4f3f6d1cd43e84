package jbind.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.cluster.Guest;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What needs NUMA domains, GPUs, a second user or a namespace. GPU i is beside domain 3 - i. */
class NumaSharingTest {
  private static Guest guest;

  @BeforeAll
  static void addGpus() {
    guest = Guest.shared();
    guest.useSlurm(Slurm.DEFAULT.gpus());
  }

  @Test
  void leasesAreCloseApartAndNest() {
    Probes probes =
        Probes.run(
            guest,
            """
            cd "$(mktemp -d)"; mkfifo in go
            jbind run --cores 1 sh -c 'probe plain; echo >in; cat go' >plain & cat in
            OMP_NUM_THREADS=32 jbind run --cores 4 --gpus 2 sh -c 'probe task; jbind run -n 2 probe child' |
                sort
            echo >go; wait; cat plain
            """);
    probes.labelled("plain").expect("cpus", "0").expect("CUDA_VISIBLE_DEVICES", "-1");
    probes
        .labelled("task")
        .expect("cpus", "8,10,12,14")
        .expect("OMP_NUM_THREADS", "4")
        .expect("CUDA_VISIBLE_DEVICES", "0,1");
    probes
        .labelled("child")
        .expect("cpus", "12,14", "8,10")
        .expectAll("OMP_NUM_THREADS", "2")
        .expect("CUDA_VISIBLE_DEVICES", "0", "1");
  }

  @Test
  void anotherUsersDirectoryIsRefused() {
    String book = "/dev/shm/jbind-leases-$(id -u user2)";
    guest.user("mkdir -m 755 " + book).ok();
    Result refused = guest.root("cd /; runuser -u user2 -- jbind run --cores 1 true");
    guest.user("rmdir " + book).ok();
    assertTrue(refused.hasStatus(1).stderr().contains("only you can write"), refused::toString);
  }

  @Test
  void anotherPidNamespaceLeavesTheBookAlone() {
    Result book =
        guest.root(
            """
            export JBIND_LEASE_DIR=$(mktemp -d)
            jbind run --cores 1 unshare --pid --fork --mount-proc jbind run --cores 1 --no-wait true
            find $JBIND_LEASE_DIR -name "leases-*[0-9]" -size +0 | wc -l
            """);
    assertEquals("2", book.text());
  }

  @Test
  void poolWorkersGetTheirDomainsMemoryAndGpu() {
    Probes.run(
            guest,
            """
            PYTHONPATH=/checkout/python python3 - <<'END' | sort -u
            import jbind, multiprocessing, os
            everyone = multiprocessing.Barrier(4)
            def report(_):
                everyone.wait()
                os.system("probe")
            with jbind.Pool(4, options="mem:bind", context=multiprocessing.get_context("fork")) as pool:
                pool.map(report, range(4), 1)
            END
            """)
        .expect("cpus", "0,2", "12,14", "4,6", "8,10")
        .expect("policy", "bind:0", "bind:3", "bind:1", "bind:2")
        .expect("CUDA_VISIBLE_DEVICES", "3", "0", "2", "1")
        .expectAll("OMP_NUM_THREADS", "2");
  }
}
