package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jbind.cluster.Container;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * {@code jbind doctor} on a node where all is set up, and then one thing after another is wrong.
 */
class DoctorTest {
  static final String HOOKS = "/opt/jbind/libexec/jbind/";
  static final String LINK_FILTER = "ln -sf /opt/jbind/share/jbind/slurm/job_submit.lua /etc/slurm";

  private static final String PLUGIN = "/opt/jbind/lib/jbind/jbind_spank.so";
  private static final String ARCHIVE = "/opt/jbind/lib/jbind/jbind.jsa";
  private static final Slurm SET_UP =
      Slurm.DEFAULT.conf(
          "Prolog=" + HOOKS + "prolog",
          "Epilog=" + HOOKS + "epilog",
          "PrologFlags=Contain",
          "JobSubmitPlugins=lua");

  private static Container node;

  @BeforeAll
  static void start() {
    node = Container.shared();
  }

  @BeforeEach
  void setUp() {
    node.root(LINK_FILTER + "; rm -rf /run/jbind").ok();
    node.useSlurm(SET_UP);
    node.root("mkdir /tmp/doctor && cp /etc/slurm/plugstack.conf /tmp/doctor").ok();
  }

  @AfterEach
  void undo() {
    node.root(
            """
            cp /tmp/doctor/plugstack.conf /etc/slurm
            rm -rf /tmp/doctor /etc/jbind/* /run/jbind /run/jbind-hwperf /run/likwid.lock
            rm /etc/slurm/job_submit.lua
            """)
        .ok();
  }

  private static DoctorsOutput after(String script) {
    node.root("set -e; cd /tmp/doctor\n" + script).ok();
    return DoctorsOutput.of(node.root("jbind doctor"));
  }

  /** For a change that lasts only while the doctor looks. */
  private static DoctorsOutput between(String change, String undo) {
    return DoctorsOutput.of(node.root("trap '%s' EXIT; %s; jbind doctor".formatted(undo, change)));
  }

  @Test
  void aSoundNodePassesForAnyoneAndIsNotChanged() {
    String files =
        "find /etc /opt /usr/local /run /dev/shm /tmp /root /home -path /run/cluster -prune"
            + " -o -path /run/slurm -prune -o -printf '%p %C@\\n'";
    String before = node.root(files).text();
    for (Result result :
        new Result[] {node.user("jbind doctor"), node.root("env -i /opt/jbind/bin/jbind doctor")}) {
      DoctorsOutput.of(result)
          .faults()
          .has("ok java", "ok libhwloc", "ok slurm: 24.11.*, as node n1", "ok files", "ok grant")
          .has("ok slurm plugin: .*24.11", "ok slurm hooks", "ok slurm PrologFlags")
          .has("ok slurm filter", "ok slurm feature", "ok slurm partitions", "note nvidia");
    }
    assertEquals("", node.user("jbind doctor --quiet").text());
    assertEquals(before, node.root(files).text());
  }

  @Test
  void aPluginOfAnotherRelease() {
    String other = "/checkout/build/lib/jbind/jbind_spank.so";
    DoctorsOutput found =
        after("cp " + other + " .; echo required $PWD/*.so >/etc/slurm/plugstack.conf");
    assumeTrue(
        node.user("srun true").status() != 0, "this machine has the container's Slurm release");
    found.faults(
        "error slurm plugin: .* for Slurm \\d\\d\\.\\d\\d, and this is 24.11.*no job can start.*make spank");
  }

  @Test
  void aPluginThatIsMissingOrDamaged() {
    after("echo optional $PWD/jbind_spank.so >/etc/slurm/plugstack.conf")
        .faults("error slurm plugin: .* is missing, so no job is bound.*plugstack.conf:1");
    after("head -c 999 " + PLUGIN + " >jbind_spank.so").faults("error slurm plugin: .* is damaged");
    after("echo '# required " + PLUGIN + "' >/etc/slurm/plugstack.conf")
        .faults()
        .has("note slurm plugin: binding is not set up");
  }

  @Test
  void thePluginsCompany() {
    after(
            """
            echo 'include /tmp/doc*/?.conf' >/etc/slurm/plugstack.conf
            printf '\\n optional\\tspank_pyxis.so\\ninclude a.conf\\n' >a.conf
            echo 'required %s default_off defaultoff # ours' >b.conf
            printf 'optional /lib/mpibind_slurm.so\\noptional shifter_slurm.so' >c.conf
            """
                .formatted(PLUGIN))
        .faults(
            "warning slurm plugin: it ignores 'defaultoff'",
            "warning slurm plugin: spank_pyxis.so comes first.*b.conf:1 before .*a.conf:2",
            "warning slurm plugin: mpibind is loaded too.*c.conf:1");
  }

  @Test
  void aStaleArchiveUntilItIsRefreshed() {
    String refresh = HOOKS + "refresh-archive";
    String identity = "stat -c %i " + ARCHIVE;
    assertEquals(node.root(identity).text(), node.root(refresh + " && " + identity).text());
    after("cp /checkout/build/lib/jbind/jbind.jsa " + ARCHIVE)
        .faults("warning java: this JVM refuses .* fix: run " + HOOKS + "make-archive");
    node.root("jbind doctor --strict").hasStatus(1);
    after("rm " + ARCHIVE).faults("warning java: there is no class-data archive");
    after(refresh).faults();
  }

  @Test
  void refreshingSparesAReadOnlyPrefix() {
    assertTrue(
        node.root("/checkout/build/libexec/jbind/refresh-archive").text().contains("read-only"));
  }

  @Test
  void noLibhwloc() {
    String library = node.root("readlink -f /usr/lib/*/libhwloc.so.15").text();
    between("mv " + library + " /tmp/doctor/away", "mv /tmp/doctor/away " + library)
        .faults("error libhwloc: cannot load libhwloc.so.15");
  }

  @Test
  void aWrongConfigurationAndTheCacheThatItOutdates() {
    after("mkdir -p /etc/jbind; jbind warm").faults().has("ok cache");
    after("echo 'hwperf: {nvidai: true}' >/etc/jbind/jbind.yaml")
        .faults("error configuration: .*yaml:1: .*'nvidia'", "warning cache: .* run jbind warm");
    after("rm -r /run/jbind; echo 'binding: {options: \"smt:x\"}' >/etc/jbind/jbind.yaml")
        .faults("error configuration: .*binding.options");
  }

  @Test
  void filesThatOthersCanChangeOrCannotRead() {
    between(
            "chown user1 %sepilog; chmod g+w /opt; chmod o-r %s".formatted(HOOKS, PLUGIN),
            "chown root %sepilog; chmod g-w /opt; chmod o+r %s".formatted(HOOKS, PLUGIN))
        .faults(
            "error files: others than root can change /opt, " + HOOKS + "epilog fix",
            "error files: users cannot read " + PLUGIN);
    between("chmod o+w /usr/lib/jvm", "chmod o-w /usr/lib/jvm")
        .faults("error files: others than root can change /usr/lib/jvm fix");
  }

  @Test
  void likwidsLock() {
    String tool = "/usr/local/bin/likwid-perfctr";
    between("ln -s /bin/true " + tool, "rm " + tool)
        .faults("warning likwid: .* admits everyone.*f /run/likwid.lock 0600");
    after("install -o user1 /dev/null /run/likwid.lock")
        .faults("warning likwid: .* belongs to a user without a grant");
  }

  @Test
  void aGrantIsLeftOverOnceItsJobHasEnded() {
    String job =
        node.user(
                """
                sbatch --parsable --wrap 'touch started; sleep 999'
                until rm started 2>/dev/null; do sleep 0.1; done
                """)
            .text();
    String journal =
        """
        mkdir -p /run/jbind-hwperf
        echo '{"version":1,"job":"slurm-%s","uid":42001,"scope":"all","holders":"kill",
            "complete":true,"switches":[]}' >/run/jbind-hwperf/journal
        """;
    after(journal.formatted(job)).faults().has("ok grant: slurm-" + job + " has one");
    node.resetSlurm();
    for (String ended : new String[] {job, "7"}) {
      after(journal.formatted(ended))
          .faults("error grant: slurm-" + ended + " has ended.* jbind hwperf revoke");
    }
    after("echo '{' >/run/jbind-hwperf/journal").faults("error grant: .* is damaged.*reboot");
  }

  @Test
  void aFilterThatDoesNotCallJbind() {
    String filter = "/etc/slurm/job_submit.lua";
    after("rm %1$s; echo '-- jbind, one day' >%1$s".formatted(filter))
        .faults("warning slurm filter: .* does not call jbind");
  }

  @Test
  void aNodeWithoutTheFeature() {
    String update = "scontrol update NodeName=n1 ActiveFeatures=%1$s AvailableFeatures=%1$s";
    between(update.formatted("nohwperf"), update.formatted("hwperf,nohwperf,fast"))
        .faults("warning slurm feature: .* not the feature");
  }

  @Test
  void aSilentControllerIsOnlyAWarning() {
    String signal = "kill -%s $(cat /run/slurm/ctld.pid)";
    Result result =
        node.root(
            "trap '%s' EXIT; %s; jbind doctor --timeout 3"
                .formatted(signal.formatted("CONT"), signal.formatted("STOP")));
    DoctorsOutput.of(result)
        .faults("warning slurm: .* did not finish in 3 s")
        .has("ok slurm plugin");
  }
}
