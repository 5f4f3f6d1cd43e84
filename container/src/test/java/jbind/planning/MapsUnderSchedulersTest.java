package jbind.planning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.cluster.Guest;
import jbind.cluster.GuestFlux;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import jbind.testing.Flux;
import jbind.testing.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The user's own maps, on real masks in the guest. GPU i is beside domain 3 - i. */
class MapsUnderSchedulersTest {
  private static final Guest GUEST = Guest.shared();
  private static final String WHOLE_NODE = "salloc -Q --exclusive --gres=gpu:4 srun ";
  private static final String OUTSIDE = "cpus:0/14-17";

  /** Each of the last three has the ranks' values, with spaces between. */
  private record OwnMap(int ranks, String options, String cpus, String gpus, String threads) {
    void check(Probes probes) {
      probes
          .expect("cpus", cpus.split(" ", -1))
          .expect("JBIND_GPUS", gpus.split(" ", -1))
          .expect("OMP_NUM_THREADS", threads.split(" ", -1))
          .expectNoMessages();
    }
  }

  private static final List<OwnMap> MAPS =
      List.of(
          new OwnMap(4, "order:gpu,cores:2/1", "12,14 8 4 0", "0 1 2 3", "2 1 1 1"),
          new OwnMap(2, "cpus:8-9+12/0-3,spare:1", "8-9,12 0-3", "0,1 3,2", "2 2"),
          new OwnMap(3, "equal,gpu:off,smt:2", "0-3 4-7 8-11", "  ", "4 4 4"));

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT.gpus());
  }

  @Test
  void slurmAndPlanAgree() {
    for (OwnMap map : MAPS) {
      map.check(
          Probes.run(
              GUEST, WHOLE_NODE + "-n%d --jbind=%s probe".formatted(map.ranks, map.options)));
      String table = "jbind plan -n %d -o %s | awk 'NR > 2 { print $2 }' | xargs";
      assertEquals(map.cpus, GUEST.user(table.formatted(map.ranks, map.options)).text());
    }
    assertRefused(
        GUEST.user(WHOLE_NODE + "-n2 --jbind=" + OUTSIDE + " probe"), "outside the job's");
    assertRefused(GUEST.user(WHOLE_NODE + "-n3 --jbind=cpus:0/1 probe"), "a map for 2 ranks");
  }

  @Test
  void soDoesJbindExec() {
    String exec = "JBIND=%s " + WHOLE_NODE + "-n%d --jbind=off jbind-exec probe";
    OwnMap map = MAPS.get(0);
    map.check(Probes.run(GUEST, exec.formatted(map.options, map.ranks)));
    assertRefused(GUEST.user(exec.formatted("cpus:0/1", 3)), "a map for 2 ranks");
  }

  @Test
  void soDoesFlux() {
    Flux.assumeFlux();
    GuestFlux flux = new GuestFlux("user1", "/tmp/maps");
    GUEST.user("mkdir /tmp/maps").ok();
    GUEST.write(
        "/tmp/maps/flux.toml",
        "644",
        """
        ingest.validator.disable = true
        resource.noverify = true
        resource.config = [{ hosts = "n1", cores = "0-7", gpus = "0-3" }]
        """);
    flux.start("flux start -c flux.toml", "true");
    try {
      String run = "flux run -N1 --exclusive -n%d -o jbind=%s probe";
      for (OwnMap map : MAPS) {
        map.check(Probes.of(flux.run(run.formatted(map.ranks, map.options))));
      }
      Result refused = flux.run(run.formatted(2, OUTSIDE) + " || echo status $?");
      assertEquals("status 2", refused.text(), refused::toString);
      assertTrue(refused.stderr().contains("outside the job's"), refused::toString);
    } finally {
      flux.stop();
    }
  }

  /** A stand-in for NVIDIA's library links GPU 0 to 2, and 1 to 3. */
  @Test
  void aLaunchAsksNvmlAndOutlivesIt() {
    String library = "/usr/lib/libnvidia-ml.so.1";
    String build =
        "cc -shared -fPIC -o %s -DFAULT=%s /checkout/helper/src/test/resources/jbind/nodes/stand-in-nvml.c";
    String launch = "JBIND_CACHE_DIR=$(mktemp -d) srun -n2 -c8 --gres=gpu:4 --jbind=smt:1 probe";
    try {
      GUEST.root(build.formatted(library, "SOUND")).ok();
      Probes.run(GUEST, launch).expect("JBIND_GPUS", "3,1", "0,2").expectNoMessages();
      GUEST.root(build.formatted(library, "HANGS")).ok();
      Probes.run(GUEST, launch).expect("JBIND_GPUS", "2,3", "0,1").expectNoMessages();
    } finally {
      GUEST.root("rm -f " + library).ok();
    }
  }

  private static void assertRefused(Result result, String cause) {
    List<String> said = result.stderr().lines().filter(line -> line.contains("jbind:")).toList();
    assertEquals("", result.hasStatus(2).stdout());
    assertTrue(said.size() == 1 && said.get(0).contains(cause), result::toString);
  }
}
