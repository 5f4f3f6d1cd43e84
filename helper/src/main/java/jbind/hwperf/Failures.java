package jbind.hwperf;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/** What went wrong in a restoration, which goes on after each failure. */
final class Failures {
  private final List<String> causes = new ArrayList<>();

  interface Step {
    void run() throws IOException;
  }

  void attempt(Step step) {
    attempt("", step);
  }

  /** {@code left} says what stays wrong if the step fails. */
  void attempt(String left, Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      add(left.isEmpty() ? cause(e) : left + " (" + cause(e) + ")");
    }
  }

  void add(String cause) {
    causes.add(cause);
  }

  void throwIfAny() throws IOException {
    if (!causes.isEmpty()) {
      throw new IOException(String.join("; ", causes));
    }
  }

  /** Two of Java's exceptions name only the file. */
  static String cause(Exception e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": Permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": No such file or directory";
    }
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }
}
