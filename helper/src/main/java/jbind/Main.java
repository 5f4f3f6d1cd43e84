package jbind;

import jbind.cli.Jbind;

/** The jar's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(Jbind.execute(args));
  }
}
