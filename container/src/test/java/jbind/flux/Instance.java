package jbind.flux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import jbind.cluster.Cluster;
import jbind.cluster.Probes;
import jbind.cluster.Result;

/** A real Flux on this machine, whose jobs load the plugin in build/. It ends with the tests. */
public final class Instance implements AutoCloseable {
  static final Path BUILD = Cluster.CHECKOUT.resolve("build");

  private final Path directory;
  private final Process brokers;
  private final String uri;

  /** {@code start} is bash, such as {@code flux start -s2}, and runs in {@code directory}. */
  public Instance(Path directory, String start) throws IOException {
    this.directory = directory;
    Path log = directory.resolve("brokers.log");
    brokers = bash(start + " sh -c 'echo $FLUX_URI; cat'").redirectError(log.toFile()).start();
    uri = brokers.inputReader(UTF_8).readLine();
    assertNotNull(uri, "Flux did not start: " + Files.readString(log));
  }

  /** The directory of the {@code flux} on PATH. */
  static Optional<Path> commands() {
    return Arrays.stream(System.getenv("PATH").split(":", -1))
        .map(Path::of)
        .filter(bin -> Files.isExecutable(bin.resolve("flux")))
        .findFirst();
  }

  public static boolean canRun() {
    return commands().isPresent() && Files.exists(BUILD.resolve("lib/jbind/jbind_flux.so"));
  }

  public static void assumeFlux() {
    assumeTrue(commands().isPresent(), "flux is not on PATH");
    assumeTrue(canRun(), "the plugin is not built, since pkg-config does not find flux-core");
  }

  /** Runs bash, which stops at the first failure, against this instance. */
  public Result run(String script) {
    Path out = directory.resolve("stdout");
    Path err = directory.resolve("stderr");
    ProcessBuilder builder = bash(script).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("FLUX_URI", uri);
    builder.command().addAll(0, Arrays.asList("timeout", "--kill-after=5", "120"));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      int status = process.onExit().join().exitValue();
      return new Result(script, status, Files.readString(out), Files.readString(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Probes probes(String script) {
    return Probes.of(run(script).ok());
  }

  private ProcessBuilder bash(String script) {
    ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script);
    builder.environment().keySet().removeIf(name -> !name.equals("PATH") && !name.equals("HOME"));
    builder.environment().merge("PATH", ":" + Cluster.CHECKOUT + "/container/node", String::concat);
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("BUILD", BUILD.toString());
    builder.environment().put("FLUX_SHELL_RC_PATH", BUILD + "/share/jbind/flux");
    builder.environment().put("FLUX_URI_RESOLVE_LOCAL", "1");
    builder.environment().put("FLUX_IPADDR_INTERFACE", "lo");
    return builder.directory(directory.toFile());
  }

  @Override
  public void close() throws IOException {
    brokers.getOutputStream().close();
    brokers.onExit().join();
  }
}
