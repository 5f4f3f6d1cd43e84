package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.doctor.Plugstack.Plugin;
import jbind.doctor.SlurmSite.ScontrolFields;
import jbind.topology.Node;

/** Binding under Slurm. The plugin is only read, never loaded. */
record SlurmPluginChecks(List<Plugin> stack, Plugin jbind) {
  /** spank-shim/release.c puts this in the plugin. */
  private static final Pattern BUILT_FOR =
      Pattern.compile("jbind is built for Slurm 0x(\\p{XDigit}{2})(\\p{XDigit}{2})");

  /** These are the words that spank-shim/option.c takes. SharedRulesTest compares the two. */
  private static final List<String> ARGUMENTS = List.of("default_off", "mpibind");

  private static final List<String> CONTAINERS =
      List.of("pyxis", "shifter", "singularity", "apptainer", "sarus", "skybox");
  private static final String REBUILD =
      "build it with this Slurm's headers (make spank, make deb-slurm or make rpm-slurm)";

  /** Empty where the stack does not list jbind. */
  static Optional<SlurmPluginChecks> of(List<Plugin> stack) {
    return stack.stream()
        .filter(plugin -> plugin.isNamed("jbind"))
        .findFirst()
        .map(jbind -> new SlurmPluginChecks(stack, jbind));
  }

  /**
   * {@code versions} are those of Slurm's commands and of slurmd, which keeps its old one until it
   * is restarted.
   */
  void release(Reporter report, List<String> versions) throws IOException {
    Path file = jbind.file();
    String effect = jbind.required() ? ", so no job can start" : ", so no job is bound";
    if (!file.isAbsolute() || !Files.exists(file)) {
      report.error(file + " is missing" + effect, "install it, or correct " + jbind.place());
      return;
    }
    Matcher mark = BUILT_FOR.matcher(Contents.of(file));
    if (!mark.find()) {
      report.error(file + " is damaged, or not jbind's plugin" + effect, REBUILD);
      return;
    }
    String built =
        "%d.%02d"
            .formatted(Integer.parseInt(mark.group(1), 16), Integer.parseInt(mark.group(2), 16));
    for (String version : versions) {
      if (!version.isEmpty() && !version.startsWith(built + ".")) {
        report.error(
            "%s is built for Slurm %s, and this is %s%s".formatted(file, built, version, effect),
            REBUILD + ", and restart slurmd if Slurm is new");
        return;
      }
    }
    report.ok(file + " is built for this Slurm, " + built);
  }

  void company(Reporter report) {
    for (String argument : jbind.arguments()) {
      if (ARGUMENTS.stream().noneMatch(argument::equalsIgnoreCase)) {
        report.warning(
            "it ignores '" + argument + "' and says so in every job",
            "remove that from " + jbind.place() + "; it knows " + String.join(" and ", ARGUMENTS));
      }
    }
    for (Plugin other : stack) {
      if (other.isNamed("mpibind")) {
        report.warning(
            "mpibind is loaded too, and the later one undoes the other's binding",
            "remove " + other.place());
      } else if (CONTAINERS.stream().anyMatch(other::isNamed)
          && stack.indexOf(other) < stack.indexOf(jbind)) {
        report.warning(
            other.file() + " comes first, and jbind's helper cannot start inside a container",
            "list " + jbind.place() + " before " + other.place());
      }
    }
  }

  /** A cpuset makes up for a wrong geometry, since Slurm has then translated its core numbers. */
  static void geometry(
      Reporter report, ScontrolFields config, ScontrolFields declared, Node hardware) {
    int threads = hardware.cores().stream().mapToInt(core -> core.cpus().size()).max().orElse(1);
    boolean confined =
        config.lists("TaskPlugin", "cgroup") && config.lists("ConstrainCores", "yes");
    if (!confined && !declared.get("ThreadsPerCore").equals(Integer.toString(threads))) {
      report.error(
          "%s has ThreadsPerCore=%s and the hardware has %d, so jbind misreads Slurm's core numbers"
              .formatted(declared.get("NodeName"), declared.get("ThreadsPerCore"), threads),
          "describe the node as slurmd -C does, or use task/cgroup with ConstrainCores=yes");
    }
  }
}
