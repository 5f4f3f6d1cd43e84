package jbind.tune;

import java.util.concurrent.CompletableFuture;

/**
 * Holds the JVM back after SIGINT, SIGTERM or SIGHUP, until this is closed. The JVM then exits with
 * the signal's status.
 */
public final class Interruption implements AutoCloseable {
  final CompletableFuture<Void> asked = new CompletableFuture<>();

  private final CompletableFuture<Void> done = new CompletableFuture<>();

  public Interruption() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  asked.complete(null);
                  done.join();
                }));
  }

  public boolean isAsked() {
    return asked.isDone();
  }

  @Override
  public void close() {
    done.complete(null);
  }
}
