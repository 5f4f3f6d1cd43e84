package jbind.hwperf.switches;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/** What went wrong in a restoration, which goes on after each failure. */
public final class Failures {
  private final List<String> causes = new ArrayList<>();

  public interface Attempt {
    void run() throws IOException;
  }

  public void attempt(Attempt step) {
    attempt("", step);
  }

  /** {@code left} says what stays wrong if the step fails. */
  public void attempt(String left, Attempt step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      add(left.isEmpty() ? cause(e) : left + " (" + cause(e) + ")");
    }
  }

  void add(String cause) {
    causes.add(cause);
  }

  public void throwIfAny() throws IOException {
    if (!causes.isEmpty()) {
      throw new IOException(String.join("; ", causes));
    }
  }

  /** The message, with the reason added for the two exceptions that name only the file. */
  public static String cause(Exception e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": Permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": No such file or directory";
    }
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }
}
