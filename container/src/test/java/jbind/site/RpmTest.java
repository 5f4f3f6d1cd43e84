package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The rpms, as far as a Debian machine can tell. No scriptlet is run, but they are the deb's
 * scripts, which GuideTest and LiveGrantTest run.
 */
class RpmTest {
  /** In a user namespace, since rpm changes its root. */
  private static final String RPM = "unshare --map-root-user rpm --root $PWD/root ";

  @TempDir static Path directory;

  @BeforeAll
  static void build() {
    Shell.plain(Shell.CHECKOUT).run("make rpm PACKAGES=" + directory).ok();
  }

  /** JUnit would warn of each link that leads out of its directory. */
  @AfterAll
  static void removeLinks() {
    run("find . -type l -delete").ok();
  }

  private static Result run(String script) {
    return Shell.plain(directory).run(script);
  }

  @Test
  void installsWhatTheDebsDoAndRemovesIt() {
    String debs = Shell.CHECKOUT + BuildHost.debs().replaceFirst("/checkout", "");
    run("mkdir root && " + RPM + "-i --nodeps --noscripts --notriggers *.rpm").ok();
    run("for deb in " + Shell.quote(debs) + "/*.deb; do dpkg-deb -x \"$deb\" debs; done").ok();
    String list = "find %s/usr ! -type d -printf '%%P %%m %%l\\n' | sort";
    assertEquals(run(list.formatted("debs")).lines(), run(list.formatted("root")).lines());
    assertEquals(
        "1", run("JBIND_CACHE_DIR=$PWD root/usr/bin/jbind run -n 1 printenv JBIND_ACTIVE").text());
    String path = "PYTHONPATH=root/usr/lib/python3/dist-packages ";
    run(path + "/usr/bin/python3 -Bc 'from jbind import plan'").ok();
    run(RPM + "-e --noscripts --notriggers $(" + RPM + "-qa)").ok();
    assertEquals("", run("find root/usr -path '*jbind*' -o -name 'python*'").text());
  }

  @Test
  void pythonIsNotRequired() {
    run("rpm -qp --requires jbind-[0-9]*.rpm >requires && grep -q hwloc requires").ok();
    run("grep python requires").hasStatus(1);
    String debs = Shell.CHECKOUT + BuildHost.debs().replaceFirst("/checkout", "");
    String fields = run("dpkg-deb -f " + Shell.quote(debs) + "/jbind_*.deb Depends").text();
    assertTrue(fields.contains("hwloc") && !fields.contains("python"), fields);
  }

  @Test
  void thePluginIsApartAndTiedToItsRelease() {
    String release = run("ls jbind-slurm-*.rpm | grep -oP 'slurm\\K\\d+\\.\\d+'").text();
    List<String> conflicts = run("rpm -qp --conflicts jbind-slurm-*.rpm").lines();
    assertEquals("slurm < " + release, conflicts.get(0));
    assertTrue(conflicts.get(1).startsWith("slurm >= " + release.substring(0, 3)));
    run("rpm -qpl jbind-slurm-*.rpm | grep /usr/lib/jbind/jbind_spank.so").ok();
    run("rpm -qpl jbind-[0-9]*.rpm | grep -E '_(spank|flux).so|jbind.jsa'").hasStatus(1);
  }

  @Test
  void hasTheScriptsOfTheDeb() {
    String query = "rpm -qp --queryformat '%%{%s}' jbind-[0-9]*.rpm";
    for (String[] script :
        new String[][] {{"POSTIN", "after-install"}, {"PREUN", "before-removal"}}) {
      assertEquals(
          Shell.plain(Shell.CHECKOUT).run("cat packaging/" + script[1]).text(),
          run(query.formatted(script[0])).text());
    }
  }
}
