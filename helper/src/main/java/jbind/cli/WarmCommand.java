package jbind.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import jbind.base.BadInputException;
import jbind.helper.Warming;
import jbind.os.Ownership;
import jbind.protocol.Request;
import picocli.CommandLine.Command;

@Command(
    name = "warm",
    description = "As root: store this node's snapshot and the plans of usual jobs for all users.")
final class WarmCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    if (Ownership.self() != 0) {
      throw new BadInputException("only root can warm the node's cache; yours fills as you launch");
    }
    Warming.entries(Request.received()).send();
    return 0;
  }
}
