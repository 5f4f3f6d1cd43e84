package jbind.rank;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.os.Procfs;

/**
 * What a bound rank's variables say of it. Its children inherit the same.
 *
 * @param job as {@code 123.0} for a Slurm step; empty outside a scheduler
 */
public record RankIdentity(String job, int rank, int size, IdSet cpus, IdSet mems) {
  private static final List<String> VARIABLES =
      Stream.concat(
              Stream.of("JBIND_ACTIVE", "JBIND_RANK", "JBIND_SIZE", "JBIND_CPUS", "JBIND_MEMS"),
              Launcher.ALL.stream()
                  .filter(Launcher::isScheduler)
                  .flatMap(each -> each.id().stream()))
          .toList();

  public static Optional<RankIdentity> of(Procfs procfs, int pid) {
    List<String> values = procfs.variables(pid, VARIABLES);
    if (!values.get(0).equals("1")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new RankIdentity(
              job(values),
              Text.number("JBIND_RANK", values.get(1), 0, Limits.RANKS),
              Text.number("JBIND_SIZE", values.get(2), 0, Limits.RANKS),
              IdSet.parse("JBIND_CPUS", values.get(3)),
              IdSet.parse("JBIND_MEMS", values.get(4))));
    } catch (BadInputException e) {
      // Any process can set these to anything, and must not end the watch by it.
      return Optional.empty();
    }
  }

  /** For a rank that is profiled and not bound, and so has no NUMA nodes of its own. */
  public static RankIdentity of(Procfs procfs, RankRecord record) {
    IdSet cpus;
    try {
      cpus = IdSet.parse("the record's CPUs", record.cpus());
    } catch (BadInputException e) {
      cpus = IdSet.EMPTY;
    }
    String job = job(procfs.variables(record.pid(), VARIABLES));
    return new RankIdentity(job, record.localRank(), record.size(), cpus, IdSet.EMPTY);
  }

  private static String job(List<String> values) {
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      variables.put(VARIABLES.get(i), values.get(i));
    }
    return Text.oneLine(Launcher.job(variables));
  }

  /** Flux writes its ids with {@code ƒ} or {@code f}, by the locale. */
  public boolean isOf(String wanted) {
    return wanted.isEmpty()
        || (job + ".").replace('ƒ', 'f').startsWith(wanted.replace('ƒ', 'f') + ".");
  }
}
