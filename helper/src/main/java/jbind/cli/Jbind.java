package jbind.cli;

import java.util.List;
import jbind.input.BadInputException;
import jbind.input.Text;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code jbind} command: picks a subcommand, and turns every failure into one line. */
@Command(
    name = "jbind",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Jbind.Version.class,
    description = "Gives each rank the CPUs, GPUs, NIC and memory that belong together.")
public final class Jbind {
  private static final List<String> SUBCOMMANDS =
      List.of("Plan", "Run", "Suggest", "Watch", "Measure", "Report", "Hwperf", "Warm", "Doctor");

  private Jbind() {}

  /** Returns the exit status. */
  public static int execute(String... args) {
    return commandLine(args).execute(args);
  }

  /** Reading a subcommand's annotations is slow, so one that the arguments name comes alone. */
  static CommandLine commandLine(String... args) {
    CommandLine jbind = new CommandLine(new Jbind());
    boolean named = args.length > 0 && SUBCOMMANDS.stream().anyMatch(args[0]::equalsIgnoreCase);
    for (String name : SUBCOMMANDS) {
      try {
        if (!named || name.equalsIgnoreCase(args[0])) {
          jbind.addSubcommand(Class.forName("jbind.cli." + name + "Command"));
        }
      } catch (ClassNotFoundException e) {
        // Not built yet.
      }
    }
    return jbind
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, unused) -> badUsage(e))
        .setExecutionExceptionHandler((e, command, unused) -> failure(e, command));
  }

  private static int badUsage(ParameterException e) {
    String help = e.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    e.getCommandLine().getErr().println(Text.oneLine("jbind: " + e.getMessage() + "; see " + help));
    return ExitCode.USAGE;
  }

  private static int failure(Exception e, CommandLine command) {
    String cause = e.getMessage() == null ? e.toString() : e.getMessage();
    command.getErr().println("jbind: " + Text.oneLine(cause));
    return e instanceof BadInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"jbind " + Jbind.class.getPackage().getImplementationVersion()};
    }
  }
}
