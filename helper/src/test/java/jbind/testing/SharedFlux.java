package jbind.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One {@link Flux} for all tests of a class. Each is skipped, with the reason, if it cannot run.
 */
public final class SharedFlux implements BeforeEachCallback, AfterAllCallback {
  private final String start;
  private Path directory;
  private Flux flux;

  /** {@code start} is as for {@link Flux}. */
  public SharedFlux(String start) {
    this.start = start;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    Flux.assumeFlux();
    if (flux == null) {
      directory = Files.createTempDirectory("jbind-flux");
      flux = new Flux(directory, start);
    }
  }

  public Result run(String script) {
    return flux.run(script);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    if (flux != null) {
      flux.close();
      Shell.plain(Shell.CHECKOUT).run("rm -r " + Shell.quote(directory)).ok();
    }
  }
}
