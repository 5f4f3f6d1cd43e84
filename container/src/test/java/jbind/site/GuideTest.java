package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import jbind.cluster.Container;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** An administrator follows docs/admin.md, from top to bottom, on a cluster without jbind. */
@TestMethodOrder(OrderAnnotation.class)
class GuideTest {
  private static final String ARCHIVE = "/usr/lib/jbind/jbind.jsa";
  private static final String UNIT_LINK =
      "/etc/systemd/system/multi-user.target.wants/jbind-warm.service";
  private static final String ETC = "find /etc -type f -exec md5sum {} + -o -print | sort";

  private static Container cluster;
  private static String debs;

  @BeforeAll
  static void start() {
    debs = BuildHost.debs();
    cluster = Container.clean();
    cluster.useSlurm(Slurm.DEFAULT);
    cluster.root(BuildHost.copySource("/checkout", "jbind")).ok();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Result follow(String heading) {
    return cluster.root("cd jbind\n" + Guide.commands(heading)).ok();
  }

  @Test
  @Order(1)
  void thePluginOfAnotherSlurmIsRefused() {
    String version = cluster.root("dpkg-deb -f " + debs + "/jbind-slurm_*.deb Version").text();
    assumeTrue(!version.endsWith("24.11"), "this machine has the container's Slurm release");
    Result refused = cluster.root("dpkg -i " + debs + "/jbind-slurm_*.deb").hasStatus(1);
    assertTrue(refused.stderr().contains("breaks slurm"), refused::toString);
  }

  @Test
  @Order(2)
  void installingSwitchesNothingOn() {
    // The container has no Maven, so the build host made the rest.
    follow("A new Slurm release");
    cluster.root("cp " + debs + "/jbind_*.deb jbind/target/packages").ok();
    String before = cluster.root(ETC).text();
    follow("Install the packages");
    assertEquals(before, cluster.root(ETC).text());
    assertEquals("", cluster.root("dpkg --verify jbind jbind-slurm").text());
    assertEquals("/usr/bin/java", cluster.user("readlink /usr/lib/jbind/java").text());
    cluster.root("test -s %1$s && ! dpkg -S %1$s && test ! -e /run/jbind".formatted(ARCHIVE)).ok();
    cluster.user("srun printenv JBIND_ACTIVE").hasStatus(1);
  }

  /** Root's import leaves compiled files, which the removal must take too. */
  @Test
  @Order(3)
  void pythonFindsThePackage() {
    String program = "cd /; python3 -c 'import jbind; print(len(jbind.plan(1).ranks))'";
    assertEquals("1", cluster.user(program).text());
    cluster.root(program + " && test -d /usr/share/jbind/python/jbind/__pycache__").ok();
  }

  @Test
  @Order(4)
  void aJobIsBound() {
    follow("Turn on binding");
    cluster.root("test -e " + UNIT_LINK).ok();
    Result job = cluster.user(Guide.commands("Run a bound job"));
    List<String> masks = lastWords(job.text());
    assertEquals(2, masks.stream().distinct().count(), job::toString);
    assertEquals(masks, lastWords(job.stderr().replaceAll("(?m)^(?!jbind: task).*\n", "")));
  }

  @Test
  @Order(5)
  void anHwperfJobMeetsTheFilterAndTheProlog() {
    String lines = Guide.blocks("Turn on hwperf", "conf");
    cluster
        .root(
            "sed -i /^PrologFlags=/d /etc/slurm/slurm.conf; printf %s >>/etc/slurm/slurm.conf"
                .formatted(Shell.quote(lines)))
        .ok();
    follow("Turn on hwperf");
    DoctorsOutput.of(cluster.root("jbind doctor"))
        .faults()
        .has("ok slurm plugin", "ok slurm hooks", "ok slurm filter", "ok cache");
    assertTrue(cluster.user("srun -C hwperf true").stderr().contains("add --exclusive"));
    // /proc/sys is read-only here. LiveGrantTest sees the counters open.
    String status = cluster.user(Guide.commands("Run a job with counters")).text();
    assertTrue(status.matches("(?s)open: .*|.*refused.*Read-only file system.*"), status);
  }

  @Test
  @Order(6)
  void upgradingKeepsTheConfigurationAndRenewsTheArchive() {
    cluster.write("/etc/jbind/jbind.yaml", "644", Guide.blocks("Choices for the site", "yaml"));
    String before = cluster.root(ETC).text();
    cluster.root("apt-get install -y " + debs + "/next/jbind_*.deb && jbind warm").ok();
    assertTrue(cluster.root("dpkg-query -W jbind").text().endsWith("-2"));
    assertEquals(before, cluster.root(ETC).text());
    DoctorsOutput.of(cluster.root("jbind doctor")).faults().has("ok configuration: .* is valid");
  }

  @Test
  @Order(7)
  void anUpdateOfJavaRenewsTheArchive() {
    String stale = cluster.root("echo stale >%1$s; md5sum %1$s".formatted(ARCHIVE)).text();
    cluster.root("dpkg-trigger --by-package=dpkg /usr/lib/jvm && dpkg --triggers-only -a").ok();
    assertNotEquals(stale, cluster.root("md5sum " + ARCHIVE).text());
  }

  @Test
  @Order(8)
  void removingLeavesOnlyTheConfiguration() {
    cluster.root("rm /etc/slurm/job_submit.lua").ok();
    cluster.restartSlurm(Slurm.DEFAULT);
    follow("Removing");
    assertEquals(
        List.of("/etc/jbind", "/etc/jbind/jbind.yaml"),
        cluster.root("find /usr /etc -path '*jbind*'; test ! -e /run/jbind/cache").lines());
    cluster.user("srun true").ok();
  }

  private static List<String> lastWords(String text) {
    return text.lines().map(line -> line.replaceFirst(".*\\s", "")).sorted().toList();
  }
}
