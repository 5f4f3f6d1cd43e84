package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertTrue;

import jbind.testing.Result;
import jbind.testing.SharedFlux;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whole jobs and their records under real Flux, with two brokers. */
class JobRecordUnderFluxTest {
  @RegisterExtension static final SharedFlux FLUX = new SharedFlux("flux start -s2");

  private static final String HELPERS =
      """
      export JBIND_PROFILE_DIR=$PWD; rm -f log
      submit() { flux batch -o jbind=profile --output=log "$@"; }
      finish() { flux job wait-event -q $1 clean; }
      """;

  private static void assertHas(String pattern, String script) {
    Result result = FLUX.run(HELPERS + script).ok();
    assertTrue(result.text().matches("(?s)" + pattern), result::toString);
  }

  @Test
  void aScriptWithoutAnyJobInsideHasASummaryAndARecord() {
    assertHas(
        ".*jbind: job f\\w+: .*unused.*The job completed.*\"command\":\"sha1sum /dev/zero\".*\"nodes\":2,.*",
        "id=$(submit -N2 --wrap 'timeout 4 sha1sum /dev/zero; true'); finish $id; cat log; jbind report $id --format json");
  }

  @Test
  void twoHundredJobsInsideAreTheStepsOfOneSummary() {
    assertHas(
        "1\n.*with 200 steps.*",
        "id=$(submit -N1 --wrap 'flux submit --quiet --wait --cc 1-200 true'); finish $id; grep -c 'jbind: [a-z]' log; jbind report $id");
  }

  @Test
  void allocAndALoneRunHaveRecordsToo() {
    assertHas(
        ".*jbind: job f\\w+: .*with 1 step.*completed .* echo lone\n.*",
        "flux alloc -o jbind=profile -N1 flux run true 2>&1; flux run -o jbind=profile echo lone >/dev/null 2>&1; jbind report");
  }

  /** Flux raises this exception when a broker of the job is lost. */
  @Test
  void aNodesFailureIsNamed() {
    assertHas(
        ".*The job lost a node.*",
        """
        id=$(submit -N2 --wrap 'flux run sleep 300')
        until jbind report $id 2>/dev/null | grep -q 'still running, with 1 step'; do sleep 0.1; done
        flux job raise --type node-failure $id; finish $id; jbind report $id""");
  }

  @Test
  void aCancelAndATimeLimitAreNamed() {
    assertHas(
        ".*was cancelled.*reached its time limit of 5.*--time-limit=.*",
        """
        id=$(submit -N1 --wrap 'flux run sleep 300')
        until jbind report $id 2>/dev/null | grep -q 'still running, with 1 step'; do sleep 0.1; done
        flux cancel $id; finish $id; jbind report $id
        id=$(submit -N1 -t 5s --wrap 'sleep 300'); finish $id; jbind report $id""");
  }
}
