package jbind.hwperf.grant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.switches.Host;
import jbind.os.Ownership;

/** A hook in a process of its own, which stops after a number of changes and waits to be killed. */
final class HookProcess extends Host {
  private int changesLeft;

  private HookProcess(Path root, int changes) {
    super(root);
    changesLeft = changes;
  }

  /** It prints "stopped" when it stops. A negative number of changes lets it finish. */
  static Process start(FakeNode node, String hook, String job, Scope scope, int changes)
      throws IOException {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            HookProcess.class.getName(),
            node.root().toString(),
            hook,
            job,
            scope.name(),
            Integer.toString(changes));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    Host host = new HookProcess(root, Integer.parseInt(args[4]));
    Hooks hooks = FakeNode.hooks(host, new FakeNode(root).everySwitch());
    if (args[1].equals("prolog")) {
      hooks.prolog(FakeJob.asking(args[2], Scope.parse(args[3])));
    } else {
      hooks.epilog(args[2]);
    }
  }

  private void changed() throws IOException {
    if (--changesLeft == 0) {
      System.out.println("stopped");
      System.in.readAllBytes();
    }
  }

  @Override
  public void write(String file, String line) throws IOException {
    super.write(file, line);
    changed();
  }

  @Override
  public void replace(String file, String text) throws IOException {
    super.replace(file, text);
    changed();
  }

  @Override
  public void delete(String file) throws IOException {
    super.delete(file);
    changed();
  }

  @Override
  public void own(String file, Ownership wanted) throws IOException {
    super.own(file, wanted);
    changed();
  }

  @Override
  public void run(int seconds, String... command) throws IOException {
    super.run(seconds, command);
    changed();
  }
}
