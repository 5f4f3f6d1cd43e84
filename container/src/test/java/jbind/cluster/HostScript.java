package jbind.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jbind.testing.Shell;

/** A running script of container/ on this machine, spoken to in lines. It ends with the tests. */
final class HostScript {
  private final Process process;
  private final BufferedReader replies;
  private final Writer requests;
  private final Path log;

  HostScript(String script, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Shell.CHECKOUT.resolve("container").resolve(script).toString());
    log = logFile(script.replace('/', '-'));
    try {
      process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    replies = process.inputReader(UTF_8);
    requests = process.outputWriter(UTF_8);
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
  }

  static Path logFile(String name) {
    return Shell.CHECKOUT.resolve(
        "container/target/" + name + System.getProperty("jbind.fork", "") + ".log");
  }

  void send(String line) {
    try {
      requests.append(line).append('\n').flush();
    } catch (IOException e) {
      throw failure("has ended");
    }
  }

  /**
   * Stops the script if it is silent for too long, since a late line would answer the wrong call.
   */
  String receive(Duration deadline) {
    String line =
        CompletableFuture.supplyAsync(() -> replies.lines().findFirst().orElse(null))
            .completeOnTimeout(null, deadline.toSeconds(), TimeUnit.SECONDS)
            .join();
    if (line == null) {
      AssertionError failure = failure(process.isAlive() ? "is silent" : "has ended");
      stop();
      throw failure;
    }
    return line;
  }

  private void stop() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      process.destroy();
    }
    process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join().destroy();
  }

  private AssertionError failure(String what) {
    try {
      return new AssertionError(
          "The script that writes %s %s:\n%s".formatted(log, what, Files.readString(log)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
