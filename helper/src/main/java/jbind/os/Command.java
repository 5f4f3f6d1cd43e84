package jbind.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import jbind.base.Limits;

/** Runs an outside program with a deadline. */
public final class Command {
  public static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private static final int KILLED = 128 + 9;
  private static final Duration GRACE = Duration.ofMillis(500);
  private static final int QUOTED_CHARS = 200;

  private Command() {}

  /** How a command ended. */
  public static final class Result {
    private final String name;
    private final long deadline;
    private final int status;
    private final FutureTask<String> output;
    private final FutureTask<String> errors;

    private Result(
        String name, long deadline, int status, FutureTask<String> out, FutureTask<String> errors) {
      this.name = name;
      this.deadline = deadline;
      this.status = status;
      this.output = out;
      this.errors = errors;
    }

    /** Throws unless the command succeeded. */
    public Result check() throws IOException {
      if (status != 0) {
        String said = text(errors);
        throw new IOException(
            name + " failed: " + (said.isEmpty() ? "status " + status : cut(said)));
      }
      return this;
    }

    public String output() throws IOException {
      return text(output);
    }

    private String text(FutureTask<String> stream) throws IOException {
      try {
        return stream.get(Math.max(deadline - System.nanoTime(), GRACE.toNanos()), NANOSECONDS);
      } catch (InterruptedException | ExecutionException | TimeoutException e) {
        throw new IOException("cannot read what " + name + " printed", e);
      }
    }
  }

  /**
   * The deadline is kept by timeout(1), which ends the command's children too, and goes on when
   * this process is killed.
   */
  public static Result run(
      Duration limit, List<String> wrapper, Map<String, String> variables, List<String> command)
      throws IOException {
    long deadline = System.nanoTime() + limit.toNanos();
    String seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
    List<String> words = new ArrayList<>(List.of("/usr/bin/timeout", "-sKILL", seconds + "s"));
    words.addAll(wrapper);
    words.addAll(command);
    ProcessBuilder builder = new ProcessBuilder(words).directory(new File("/"));
    builder.environment().clear();
    builder.environment().put("PATH", PATH);
    builder.environment().putAll(variables);
    Process process = builder.redirectInput(new File("/dev/null")).start();
    FutureTask<String> output = collect(process.getInputStream());
    FutureTask<String> errors = collect(process.getErrorStream());
    String name = name(command);
    try {
      if (!process.waitFor(limit.plus(GRACE).toNanos(), NANOSECONDS)
          || process.exitValue() == KILLED) {
        throw new IOException(name + " was killed, or did not finish in " + seconds + " s");
      }
    } catch (InterruptedException e) {
      throw new IOException("interrupted while waiting for " + name, e);
    }
    return new Result(name, deadline, process.exitValue(), output, errors);
  }

  private static FutureTask<String> collect(InputStream stream) {
    FutureTask<String> text =
        new FutureTask<>(
            () -> {
              byte[] kept = stream.readNBytes(Limits.FILE_BYTES);
              stream.transferTo(OutputStream.nullOutputStream());
              return new String(kept, UTF_8).strip();
            });
    Thread reader = new Thread(text);
    reader.setDaemon(true);
    reader.start();
    return text;
  }

  private static String name(List<String> command) {
    List<String> words = new ArrayList<>(command);
    words.set(0, Path.of(command.get(0)).getFileName().toString());
    return "'" + cut(String.join(" ", words)) + "'";
  }

  private static String cut(String text) {
    return text.length() <= QUOTED_CHARS ? text : text.substring(0, QUOTED_CHARS) + "...";
  }
}
