package jbind.binding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.cluster.Guest;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input gets one line that names the cause, starts no program, and does the node no harm. */
class BadInputTest {
  private static final Guest GUEST = Guest.shared();

  @BeforeAll
  static void startSlurm() {
    GUEST.useSlurm(Slurm.DEFAULT);
  }

  @AfterEach
  void theNodeIsUnharmed() {
    assertEquals("none", GUEST.root("sinfo -h -o %E").text());
    GUEST.root("! dmesg | grep -E 'segfault|general protection'").ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "srun --jbind=verbos probe",
        "salloc --jbind=verbos probe",
        "sbatch --jbind=verbos --wrap probe"
      })
  void aMistypedOptionIsRefusedBeforeThereIsAJob(String command) {
    String jobs = "squeue -h -t all -o %A";
    String before = GUEST.user(jobs).text();
    assertRefused(GUEST.user(command), "verbose");
    assertTrue(before.lines().toList().containsAll(GUEST.user(jobs).lines()));
  }

  @Test
  void aMistypedVariableIsRefused() {
    assertRefused(GUEST.user("JBIND=smt:many srun -n4 -c4 probe"), "smt");
  }

  @Test
  void oddTextInAnOptionStaysText() {
    assertRefused(GUEST.user("srun --jbind='%s%n$(probe)' probe"), "%s%n$(probe)");
  }

  @Test
  void aHugeOptionIsRefused() {
    assertRefused(
        GUEST.user("srun --jbind=$(printf %0100000d 0) probe"), "limit of 4096 characters");
  }

  @Test
  void anImpossibleRequestEndsTheTasks() {
    assertRefused(
        GUEST.user("JBIND_RESTRICT=100-103 srun -n4 -c4 probe").hasStatus(2), "JBIND_RESTRICT");
  }

  @Test
  void anImpossibleRequestInABatchJobFailsOnlyItsStep() {
    assertRefused(
        GUEST
            .user(
                """
            sbatch -Q --wait -n4 -o job.out --jbind=reserve:99/numa --wrap 'srun probe'
            status=$?
            cat job.out >&2
            exit $status
            """)
            .hasStatus(2),
        "reserve");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "truncated.xml; lstopo-no-graphics --of xml | head -c 3000",
        "foreign.xml; lstopo-no-graphics --of xml -i 'pack:1 core:2 pu:1'",
        "page.xml; echo '<html></html>'"
      })
  void aBadTopologyFileEndsTheTasks(String file, String content) {
    GUEST.user(content + " >" + file).ok();
    assertRefused(
        GUEST.user("JBIND_TOPOFILE=$PWD/" + file + " srun -n4 -c4 probe").hasStatus(2), file);
  }

  @Test
  void aTopologyFileIsReadWithTheUsersRights() {
    GUEST.root("umask 077; lstopo-no-graphics --of xml >/tmp/roots.xml").ok();
    assertRefused(
        GUEST.user("JBIND_TOPOFILE=/tmp/roots.xml srun -n4 -c4 probe").hasStatus(2), "roots.xml");
  }

  @Test
  void anEndlessTopologyFileIsRefused() {
    assertRefused(
        GUEST.user("JBIND_TOPOFILE=/dev/zero srun -n4 -c4 probe").hasStatus(2), "/dev/zero");
  }

  @Test
  void externalEntitiesAreNotLoaded() {
    Result result =
        GUEST.user(
            """
            lstopo-no-graphics --of xml | sed -n '/<object/,$p' | sed '$d' >objects.part
            cat >entity.xml <<END
            <!DOCTYPE topology [<!ENTITY objects SYSTEM "file://$PWD/objects.part">]>
            <topology version="2.0">&objects;</topology>
            END
            JBIND_TOPOFILE=$PWD/entity.xml srun -n4 -c4 probe
            """);
    assertRefused(result.hasStatus(2), "entity.xml");
  }

  private static void assertRefused(Result result, String cause) {
    assertNotEquals(0, result.status(), result::toString);
    assertFalse((result.stdout() + result.stderr()).contains("probe\t"), result::toString);
    List<String> messages =
        result.stderr().lines().filter(line -> line.contains("jbind:")).toList();
    assertEquals(1, messages.size(), result::toString);
    assertTrue(messages.get(0).contains(cause), result::toString);
    assertTrue(messages.get(0).length() < 500, "The line is too long to read");
  }
}
