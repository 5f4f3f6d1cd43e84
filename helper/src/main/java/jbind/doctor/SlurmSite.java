package jbind.doctor;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jbind.os.Ownership;

/** The Slurm on this node, and what its controller says. */
record SlurmSite(Programs programs, Path scontrol, Path conf) {
  private static final List<String> HOLDING =
      List.of("CONFIGURING", "RUNNING", "SUSPENDED", "STOPPED", "SIGNALING", "COMPLETING");

  /** The lines of {@code scontrol show config}, or the fields of a node or a partition. */
  record ScontrolFields(Map<String, List<String>> values) {
    static final ScontrolFields NONE = new ScontrolFields(Map.of());

    /** Prolog[0] and Prolog[1] become two values of Prolog. */
    static ScontrolFields of(Stream<String> pairs) {
      Map<String, List<String>> values = new HashMap<>();
      pairs
          .map(pair -> pair.split("=", 2))
          .filter(pair -> pair.length == 2 && !pair[1].strip().matches("|\\(null\\)"))
          .forEach(
              pair ->
                  values
                      .computeIfAbsent(pair[0].replaceFirst("[\\[ ].*", ""), k -> new ArrayList<>())
                      .add(pair[1].strip()));
      return new ScontrolFields(values);
    }

    List<String> all(String key) {
      return values.getOrDefault(key, List.of());
    }

    /** Empty if it is not set. */
    String get(String key) {
      return all(key).isEmpty() ? "" : all(key).get(0);
    }

    /** Whether a list with commas has the word, which may follow a plugin's kind and a slash. */
    boolean lists(String key, String word) {
      return Stream.of(get(key).split("[,/]", -1)).anyMatch(word::equalsIgnoreCase);
    }
  }

  /** Empty without a slurm.conf too, since Slurm's commands would search the DNS for one. */
  static Optional<SlurmSite> find(Programs programs) {
    Optional<Path> scontrol = programs.find("scontrol");
    if (scontrol.isEmpty()) {
      return Optional.empty();
    }
    return Stream.of(
            Path.of(programs.variable("SLURM_CONF")).toAbsolutePath(),
            scontrol.get().resolveSibling("../etc/slurm.conf").normalize(),
            Path.of("/etc/slurm/slurm.conf"),
            Path.of("/run/slurm/conf/slurm.conf"))
        .filter(Files::isRegularFile)
        .findFirst()
        .map(conf -> new SlurmSite(programs, scontrol.get(), conf));
  }

  /** Such as 24.11.5. */
  String version() throws IOException {
    return programs.ask(scontrol, "--version").replaceFirst(".* ", "");
  }

  ScontrolFields config() throws IOException {
    return ScontrolFields.of(programs.ask(scontrol, "show", "config").lines());
  }

  /** Empty on a host that runs no jobs. */
  Optional<ScontrolFields> node() throws IOException {
    String name = programs.variable("SLURMD_NODENAME");
    if (name.isEmpty()) {
      name = programs.ask(scontrol, "show", "aliases").replaceFirst("(?s)\\s.*", "");
    }
    return name.isEmpty() ? Optional.empty() : show("node", name).stream().findFirst();
  }

  List<ScontrolFields> partitions(ScontrolFields node) throws IOException {
    List<String> names = List.of(node.get("Partitions").split(",", -1));
    return show("partition").stream().filter(p -> names.contains(p.get("PartitionName"))).toList();
  }

  boolean holds(String job) throws IOException {
    Path squeue = scontrol.resolveSibling("squeue");
    String[] question = {"--noheader", "--all", "--format=%A %T", "--jobs=" + job};
    List<String> lines = programs.askUnless("Invalid job id", squeue, question).lines().toList();
    if (lines.isEmpty() && Ownership.self() != 0 && config().lists("PrivateData", "jobs")) {
      throw new AccessDeniedException("job " + job);
    }
    return HOLDING.stream().anyMatch(state -> lines.contains(job + " " + state));
  }

  private List<ScontrolFields> show(String... what) throws IOException {
    List<String> words = new ArrayList<>(List.of("--all", "--oneliner", "show"));
    words.addAll(List.of(what));
    return programs
        .ask(scontrol, words.toArray(String[]::new))
        .lines()
        .map(line -> ScontrolFields.of(Stream.of(line.split(" ", -1))))
        .toList();
  }
}
