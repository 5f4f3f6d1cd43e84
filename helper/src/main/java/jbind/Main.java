package jbind;

import java.io.IOException;
import jbind.cli.Jbind;
import jbind.helper.Helper;
import jbind.protocol.Reply;

/** The jar's entry point, for the shims and for the command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    if (Boolean.getBoolean("jbind.shim")) {
      Helper.serve();
    } else {
      Reply.announceStart();
      System.exit(Jbind.execute(args));
    }
  }
}
