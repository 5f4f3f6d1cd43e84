package jbind.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A real Flux on this machine, whose jobs load the plugin in build/. It ends with the tests. */
public final class Flux implements AutoCloseable {
  private final Process brokers;
  private final Shell client;

  /** {@code start} is bash, such as {@code flux start -s2}, and runs in {@code directory}. */
  public Flux(Path directory, String start) throws IOException {
    String path =
        String.join(
            ":", Shell.BUILD + "/bin", Shell.CHECKOUT + "/container/node", System.getenv("PATH"));
    Shell shell =
        Shell.plain(directory)
            .with("PATH", path)
            .with("LC_ALL", "C.UTF-8")
            .with("BUILD", Shell.BUILD.toString())
            .with("XDG_STATE_HOME", directory.resolve("state").toString())
            .with("PYTHONDONTWRITEBYTECODE", "1")
            .with("FLUX_SHELL_RC_PATH", Shell.BUILD + "/share/jbind/flux")
            .with("FLUX_URI_RESOLVE_LOCAL", "1")
            .with("FLUX_IPADDR_INTERFACE", "lo");
    Path log = directory.resolve("brokers.log");
    String script = start + " sh -c 'echo $FLUX_URI; cat; flux cancel --quiet --all'";
    brokers = shell.bash(script).redirectError(log.toFile()).start();
    String uri = brokers.inputReader(UTF_8).readLine();
    assertNotNull(uri, "Flux did not start: " + Files.readString(log));
    client = shell.with("FLUX_URI", uri);
  }

  /** The directory of the {@code flux} on PATH. */
  public static Optional<Path> commands() {
    return Arrays.stream(System.getenv("PATH").split(":", -1))
        .map(Path::of)
        .filter(bin -> Files.isExecutable(bin.resolve("flux")))
        .findFirst();
  }

  public static boolean canRun() {
    return commands().isPresent() && Files.exists(Shell.BUILD.resolve("lib/jbind/jbind_flux.so"));
  }

  public static void assumeFlux() {
    assumeTrue(commands().isPresent(), "flux is not on PATH");
    assumeTrue(canRun(), "the plugin is not built, since pkg-config does not find flux-core");
  }

  public String uri() {
    return client.variables().get("FLUX_URI");
  }

  /** Runs bash, which stops at the first failure, against this instance. */
  public Result run(String script) {
    return client.run("set -e; " + script);
  }

  @Override
  public void close() throws IOException {
    brokers.getOutputStream().close();
    brokers.onExit().join();
  }
}
