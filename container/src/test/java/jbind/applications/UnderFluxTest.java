package jbind.applications;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jbind.testing.SharedFlux;
import jbind.testing.Shell;
import org.junit.jupiter.api.extension.RegisterExtension;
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
          .formatted(Shell.quote(Shell.CHECKOUT.toString()));

  /** Hydra and torchrun listen on every address that there is. */
  private static final String WITHOUT_NETWORK =
      "unshare -rn sh -ec 'busybox ip link set lo up; exec \"$@\"' - ";

  @RegisterExtension static final SharedFlux FLUX = new SharedFlux(WITHOUT_NETWORK + "flux start");

  @ParameterizedTest
  @EnumSource
  void anUnchangedScriptRunsNoWorse(Script script) {
    assumeTrue(!FLUX.run("flux resource list -no {ncores}").text().equals("1"), "Needs two cores");
    assumeTrue(FLUX.run(script.needs).status() == 0, "This fails here: " + script.needs);
    script.assertNoWorseWithJbind(text -> FLUX.run(LAUNCHERS + Script.SETTINGS + text));
  }
}
