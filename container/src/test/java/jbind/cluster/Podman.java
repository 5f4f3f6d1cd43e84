package jbind.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;
import org.testcontainers.dockerclient.TransportConfig;

/** Points Testcontainers at a podman service of the tests' own, on a private socket. */
public final class Podman extends DockerClientProviderStrategy {
  /** Holds the socket. Containers whose label {@code jbind.service} names it end with the tests. */
  static final Path DIRECTORY = startService();

  static final String IMAGE = new HostScript("podman/image").receive(Duration.ofMinutes(15));

  private static Path startService() {
    try {
      Path directory = Files.createTempDirectory("jbind-podman");
      new HostScript("podman/service", directory.toString()).receive(Duration.ofMinutes(2));
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public TransportConfig getTransportConfig() {
    return TransportConfig.builder()
        .dockerHost(URI.create("unix://" + DIRECTORY + "/socket"))
        .build();
  }

  @Override
  public String getDescription() {
    return "podman in " + DIRECTORY;
  }

  /** After an exception or `false`, Testcontainers would go on to this machine's other engines. */
  @Override
  protected boolean test() {
    try {
      getDockerClient().infoCmd().exec();
      return true;
    } catch (RuntimeException e) {
      throw new AssertionError(getDescription() + " does not answer", e);
    }
  }
}
