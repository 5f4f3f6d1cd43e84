package jbind.site;

import static jbind.testing.Shell.quote;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import jbind.cluster.Container;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules that must stand in several languages. Each table is put to every copy. */
class SharedRulesTest {
  private static final Container CLUSTER = Container.shared();

  /** The validator's own logic needs nothing of Flux's but a base class. */
  private static final String VALIDATOR =
      """
      import runpy, sys, types
      sys.modules["flux.job.validator"] = types.SimpleNamespace(ValidatorPlugin=object)
      system = {"constraints": {"properties": ["hwperf"]}, "hwperf": sys.argv[2]}
      print(runpy.run_path(sys.argv[1])["obstacle"]({"attributes": {"system": system}}, True))
      """;

  @BeforeAll
  static void startSlurm() {
    CLUSTER.useSlurm(Slurm.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({"default_off, true", "mpibind, true", "MPIBIND, true", "default-off, false"})
  void thePluginAndDoctorKnowTheSameArguments(String argument, boolean known) {
    String script =
        """
        cp /etc/slurm/plugstack.conf /tmp/plugstack.conf
        trap 'mv /tmp/plugstack.conf /etc/slurm/' EXIT
        echo required /opt/jbind/lib/jbind/jbind_spank.so %s >/etc/slurm/plugstack.conf
        srun --help 2>&1 | grep -c 'jbind: ignoring'
        jbind doctor | grep -c 'it ignores'
        true
        """;
    assertEquals(known ? "0\n0" : "1\n1", CLUSTER.root(script.formatted(argument)).text());
  }

  @ParameterizedTest
  @CsvSource({
    "cpu, cpu",
    "' GPU ', gpu",
    "All, all",
    "'', all",
    "' ', all",
    "fpga,",
    "'cpu,gpu',",
    "'c pu',"
  })
  void thePluginThePrologAndTheValidatorTakeTheSameScopes(
      String typed, String scope, @TempDir Path directory) {
    Result plugin = CLUSTER.user("srun --test-only --hwperf=%s true".formatted(quote(typed)));
    assertEquals(scope == null ? 2 : 0, plugin.status(), plugin::toString);

    String prolog =
        """
        SLURM_JOB_ID=1 SLURM_JOB_UID=1 SLURM_JOB_EXCLUSIVE=NODE SLURM_JOB_CONSTRAINTS=hwperf \\
          SPANK_JBIND_HWPERF=%s jbind hwperf prolog --dry-run | grep -o -e 'scope=.*' -e 'must be cpu'
        """;
    assertEquals(
        scope == null ? "must be cpu" : "scope=" + scope,
        CLUSTER
            .root(
                "mkdir -p /etc/jbind; trap 'rm /etc/jbind/jbind.yaml' EXIT\n"
                    + "echo 'hwperf: {sysctls: {kernel.kptr_restrict: 0}}' >/etc/jbind/jbind.yaml\n"
                    + prolog.formatted(quote(typed)))
            .text());

    Path validator = Shell.CHECKOUT.resolve("submit-filter/jbind_validator.py");
    String verdict =
        Shell.plain(directory)
            .run(
                "/usr/bin/python3 -c %s %s %s"
                    .formatted(quote(VALIDATOR), quote(validator), quote(typed)))
            .text();
    assertEquals(scope != null, verdict.equals("None"), verdict);
  }
}
