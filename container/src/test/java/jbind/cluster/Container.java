package jbind.cluster;

import static com.github.dockerjava.api.model.Capability.NET_ADMIN;
import static com.github.dockerjava.api.model.Capability.SYS_NICE;

import java.io.IOException;
import java.io.UncheckedIOException;
import jbind.testing.Shell;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Debian 13 with Slurm 24.11, as the nodes {@code n1} and {@code n2}, which both have this
 * machine's CPUs. It has no network and no cgroups, and /proc/sys is read-only.
 * container/podman/packages lists what is installed.
 */
public final class Container extends Cluster implements AutoCloseable {
  private static Container shared;

  private final GenericContainer<?> container =
      new GenericContainer<>(DockerImageName.parse(Podman.IMAGE));

  private Container() {
    container
        .withImagePullPolicy(image -> false)
        .withLabel("jbind.service", Podman.DIRECTORY.toString())
        .withNetworkMode("none")
        .withExtraHost("n1", "127.0.0.1")
        .withFileSystemBind(Shell.CHECKOUT.toString(), "/checkout", BindMode.READ_ONLY)
        .withCreateContainerCmdModifier(create -> create.withHostName("n1"))
        // For a second loopback address, and for Slurm to bind a user's tasks.
        .withCreateContainerCmdModifier(
            create -> create.getHostConfig().withCapAdd(NET_ADMIN, SYS_NICE))
        // As the first process, a waiting shell reaps the daemons' orphans.
        .withCommand("bash", "-c", "sleep infinity & wait")
        .start();
    root("prepare-node").ok();
  }

  /** The container that test classes share, with jbind installed. Don't close it. */
  public static synchronized Container shared() {
    if (shared == null) {
      Container started = new Container();
      started.root("install-jbind --for-this-system").ok();
      shared = started;
    }
    return shared;
  }

  /** A new container with the users and munge, and without jbind. Close it when done. */
  public static Container clean() {
    return new Container();
  }

  @Override
  String runAs(String user, long seconds, String encodedScript) {
    try {
      ExecResult result =
          container.execInContainer(
              "/checkout/container/node/run-as", user, Long.toString(seconds), encodedScript);
      if (result.getExitCode() != 0) {
        throw new AssertionError("run-as failed: " + result.getStderr());
      }
      return result.getStdout();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    container.stop();
  }
}
