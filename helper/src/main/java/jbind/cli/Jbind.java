package jbind.cli;

import java.util.List;
import jbind.base.BadInputException;
import jbind.base.Text;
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
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          PlanCommand.class,
          SuggestCommand.class,
          TuneCommand.class,
          RunCommand.class,
          WatchCommand.class,
          MeasureCommand.class,
          ReportCommand.class,
          HwperfCommand.class,
          WarmCommand.class,
          DoctorCommand.class);

  private Jbind() {}

  /** Returns the exit status. */
  public static int execute(String... args) {
    return commandLine(args).execute(args);
  }

  /** Reading a subcommand's annotations is slow, so one that the arguments name comes alone. */
  public static CommandLine commandLine(String... args) {
    CommandLine jbind = new CommandLine(new Jbind());
    String wanted = (args.length > 0 ? args[0] : "") + "Command";
    List<Class<?>> named =
        SUBCOMMANDS.stream().filter(type -> type.getSimpleName().equalsIgnoreCase(wanted)).toList();
    for (Class<?> subcommand : named.isEmpty() ? SUBCOMMANDS : named) {
      jbind.addSubcommand(subcommand);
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
