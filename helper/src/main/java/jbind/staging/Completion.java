package jbind.staging;

import jbind.cli.Jbind;
import picocli.AutoComplete;

/** Prints the completion script for bash and zsh, which the build stages. */
public final class Completion {
  private Completion() {}

  public static void main(String[] args) {
    System.out.print(AutoComplete.bash("jbind", Jbind.commandLine()));
  }
}
