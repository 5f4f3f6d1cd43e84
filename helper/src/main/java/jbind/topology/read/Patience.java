package jbind.topology.read;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks hardware a question that a plan can do without, and that a sick device may never answer. */
final class Patience {
  private static final int SECONDS = 2;

  private Patience() {}

  /** Returns {@code otherwise} if the question fails or is slow. Its thread keeps no JVM alive. */
  static <T> T ask(Callable<T> question, T otherwise) {
    FutureTask<T> answer = new FutureTask<>(question);
    Thread thread = new Thread(answer);
    thread.setDaemon(true);
    try {
      thread.start();
      return answer.get(SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException | OutOfMemoryError e) {
      // The error is how Java says that the user's limits allow no further thread.
      return otherwise;
    }
  }
}
