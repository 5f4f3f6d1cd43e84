package jbind.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import jbind.testing.Result;
import jbind.testing.Shell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code make install} from a fresh copy of the source, which is then deleted. */
class InstallTest {
  /** Defines {@code module}. Debian installs only one of the two module systems at a time. */
  private static final String MODULES =
      ". /usr/share/modules/init/bash 2>/dev/null || . /usr/share/lmod/lmod/init/bash\n";

  private static final String LOAD =
      MODULES
          + "set -e; unset MANPATH; module use $PWD/home/jbind/share/jbind/modulefiles\n"
          + "module load jbind\n";

  @TempDir static Path directory;

  @BeforeAll
  static void install() {
    String install = Guide.commands("Or install without packages");
    run("""
            set -e; top=$PWD; umask 077
            %scd source
            (export PREFIX=$top/prefix MAKEFLAGS=-j2; %s)
            (export HOME=$top/home; %s%s)
            make install PREFIX=/opt/site DESTDIR="$top/an image"
            make install DESTDIR=$top/undone
            env -u PYTHONDONTWRITEBYTECODE PYTHONPATH=$top/undone/usr/local/share/jbind/python \\
                /usr/bin/python3 -c 'import jbind'
            touch $top/undone/usr/local/bin/other
            make uninstall DESTDIR=$top/undone
            ! make install PREFIX=relative 2>$top/refusal
            rm -rf $top/source
            """
            .formatted(
                BuildHost.copySource(Shell.CHECKOUT.toString(), "source"),
                install,
                MODULES,
                Guide.commands("Or install without root")))
        .ok();
  }

  /** JUnit would warn of each link that leads out of its directory. */
  @AfterAll
  static void removeLinks() {
    run("find . -type l -delete").ok();
  }

  private static Result run(String script) {
    return Shell.plain(directory).run("export JBIND_CACHE_DIR=$PWD\n" + script);
  }

  @Test
  void worksWithoutTheSource() {
    assertEquals("1", run("prefix/bin/jbind run -n 1 -- printenv JBIND_ACTIVE").text());
    assertTrue(run("prefix/libexec/jbind/epilog --help").text().contains("jbind hwperf"));
    assertEquals("", run("find prefix -xtype l").text());
  }

  @Test
  void theModuleGivesTheCommandsAndThePythonPackage() {
    String prefix = directory + "/home/jbind";
    assertEquals(prefix + "/bin/jbind-exec", run(LOAD + "command -v jbind-exec").text());
    String program = "import jbind; print(jbind.__path__[0], len(jbind.plan(1).ranks))";
    assertEquals(
        prefix + "/share/jbind/python/jbind 1",
        run(LOAD + "/usr/bin/python3 -Bc " + Shell.quote(program)).text());
  }

  @Test
  void theModuleAddsItsManualAndKeepsTheSystems() {
    assertEquals(
        directory + "/home/jbind/share/man/man1/jbind.1", run(LOAD + "man -w jbind").text());
    assertTrue(List.of(run(LOAD + "manpath").text().split(":")).contains("/usr/share/man"));
  }

  @Test
  void unloadingTheModuleTakesItAllBack() {
    String unload = "module unload jbind; echo \"$PATH $MANPATH $PYTHONPATH\"";
    assertFalse(run(LOAD + unload).text().contains(directory.toString()));
  }

  @Test
  void everyoneCanReadItWhateverTheUmask() {
    assertEquals("", run("find prefix ! -type l '(' ! -perm -o=r -o -perm /go=w ')'").text());
  }

  @Test
  void destdirGetsTheSameFilesButNoArchive() {
    assertEquals(
        "lib/jbind/jbind.jsa",
        run("find prefix 'an image/opt/site' -printf '%P\\n' | sort | uniq -u").text());
    assertEquals("opt", run("ls 'an image'").text());
    assertEquals(
        List.of("-/opt/site/libexec/jbind/refresh-archive", "/opt/site/bin/jbind warm"),
        run("sed -n 's/^Exec.*=//p' 'an image'/opt/site/lib/systemd/system/*").lines());
    run("grep -q 'PREFIX must be absolute' refusal").ok();
  }

  @Test
  void systemdAcceptsTheUnit() {
    String verify = "systemd-analyze verify --man=no prefix/lib/systemd/system/jbind-warm.service";
    assertEquals(
        List.of(), run(verify).ok().stderr().lines().filter(l -> l.contains("jbind")).toList());
  }

  @Test
  void uninstallingLeavesOthersFiles() {
    assertEquals("undone/usr/local/bin/other", run("find undone ! -type d").text());
  }
}
