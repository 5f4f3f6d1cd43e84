package jbind.applications;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import jbind.cluster.Cluster;
import jbind.flux.Instance;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The applications that this machine has, with jbind off and then on by default, under Flux. */
class UnderFluxTest {
  private static final String LAUNCHERS =
      """
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      INPUTS=%s/container/applications
      ONE_TASK='flux run -n1 -c2'
      TWO_RANKS='flux run -n2'
      HYDRA="$ONE_TASK mpiexec.hydra -launcher fork -localhost 127.0.0.1"
      [[ -e water.tpr ]] || ! command -v gmx || $INPUTS/water . 2.2 20
      """
          .formatted(Cluster.quote(Cluster.CHECKOUT.toString()));

  /** Hydra and torchrun listen on every address that there is. */
  private static final String WITHOUT_NETWORK =
      "unshare -rn sh -ec 'busybox ip link set lo up; exec \"$@\"' - ";

  private static Instance flux;

  @BeforeAll
  static void startFlux(@TempDir Path directory) throws IOException {
    flux = Instance.canRun() ? new Instance(directory, WITHOUT_NETWORK + "flux start") : null;
  }

  @AfterAll
  static void stopFlux() throws IOException {
    if (flux != null) {
      flux.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anUnchangedScriptRunsNoWorse(Script script) throws Exception {
    Instance.assumeFlux();
    assumeTrue(!flux.run("flux resource list -no {ncores}").text().equals("1"), "Needs two cores");
    assumeTrue(flux.run(script.needs).status() == 0, "This fails here: " + script.needs);
    script.assertNoWorseWithJbind(text -> flux.run(LAUNCHERS + Script.SETTINGS + text));
  }
}
