package jbind.doctor;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.function.Consumer;
import jbind.doctor.Finding.Severity;

/** Passes on the findings about one subject, each as soon as it is known. */
record Reporter(String subject, Consumer<Finding> reader) {
  interface Check {
    void run(Reporter report) throws IOException;
  }

  /** A check that cannot finish is a warning: a busy controller must not drain its nodes. */
  void check(String about, Check check) {
    Reporter report = new Reporter(about, reader);
    try {
      check.run(report);
    } catch (AccessDeniedException e) {
      report.warning("not checked: " + e.getFile() + " cannot be read", "run this as root");
    } catch (IOException | RuntimeException e) {
      String cause = e.getMessage() == null ? e.toString() : e.getMessage();
      report.warning("not checked: " + cause, "put that right, or allow a longer --timeout");
    }
  }

  void ok(String text) {
    add(Severity.OK, text, "");
  }

  void note(String text) {
    add(Severity.NOTE, text, "");
  }

  void warning(String text, String fix) {
    add(Severity.WARNING, text, fix);
  }

  void error(String text, String fix) {
    add(Severity.ERROR, text, fix);
  }

  void add(Severity level, String text, String fix) {
    reader.accept(new Finding(level, subject, text, fix));
  }
}
