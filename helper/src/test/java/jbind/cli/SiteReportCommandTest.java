package jbind.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import jbind.hours.JobLines;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteReportCommandTest {
  @TempDir Path folder;

  @Test
  void printsWhatTheManualShows() throws IOException {
    Shell shell = Shell.scratch(folder);
    shell.run("cp -r " + Shell.quote(JobLines.VERSION_1) + " jobs").ok();
    assertEquals(1, shell.checkExamples("site-report.md", ""));
    assertEquals(
        shell.run("jbind report --site jobs").quietLines(),
        shell.run("cat jobs/user1.* | jbind report --site - jobs/user[23].*").quietLines());
  }

  @Test
  void severalPathsNeedTheFlag() {
    Shell.scratch(folder).run("jbind report a b c").assertRefused("--site");
    Shell.scratch(folder).run("jbind report --site").assertRefused("needs a file");
  }
}
