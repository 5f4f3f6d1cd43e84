package jbind.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jbind.linux.IdSet;
import jbind.topology.Core;
import jbind.topology.Node;

/** Lists of cores, and the hardware threads used of each. */
public final class Cores {
  private Cores() {}

  public static IdSet cpus(List<Core> cores) {
    List<IdSet> cpus = new ArrayList<>();
    for (Core core : cores) {
      cpus.add(core.cpus());
    }
    return IdSet.union(cpus);
  }

  /** The cores that have any of these CPUs, each cut down to them. */
  public static List<Core> within(List<Core> cores, IdSet cpus) {
    List<Core> kept = new ArrayList<>();
    for (Core core : cores) {
      if (core.cpus().intersects(cpus)) {
        kept.add(narrow(core, core.cpus().and(cpus)));
      }
    }
    return kept;
  }

  /** The CPUs that {@code reserve} leaves. It counts in the node, whatever the job holds of it. */
  static IdSet unreserved(Node node, Options options) {
    String[] reserve = options.text(Option.RESERVE, "0/node").split("/", 2);
    List<Core> kept = new ArrayList<>();
    for (List<Core> part : Level.valueOf(reserve[1].toUpperCase(Locale.ROOT)).split(node.cores())) {
      kept.addAll(part.subList(Math.min(Integer.parseInt(reserve[0]), part.size()), part.size()));
    }
    return cpus(kept);
  }

  /** Each core with its first {@code smt} hardware threads. */
  public static List<Core> limit(List<Core> cores, int smt) {
    List<Core> limited = new ArrayList<>();
    for (Core core : cores) {
      limited.add(narrow(core, core.cpus().limit(smt)));
    }
    return limited;
  }

  static int mostThreads(List<Core> cores) {
    int most = 0;
    for (Core core : cores) {
      most = Math.max(most, core.cpus().size());
    }
    return most;
  }

  static List<Core> ofKind(List<Core> cores, boolean efficient) {
    List<Core> kind = new ArrayList<>();
    for (Core core : cores) {
      if (core.efficient() == efficient) {
        kind.add(core);
      }
    }
    return kind;
  }

  /** The numbers of the parts that these cores are in. */
  static BitSet parts(List<Core> cores, Level level) {
    BitSet parts = new BitSet();
    for (Core core : cores) {
      parts.set(level.of(core));
    }
    return parts;
  }

  static Core narrow(Core core, IdSet cpus) {
    return new Core(cpus, core.socket(), core.domain(), core.cache(), core.efficient());
  }

  /** Stands in for computeIfAbsent: a first lambda would add a fifth to the helper's start. */
  static <K, V> List<V> listAt(Map<K, List<V>> lists, K key) {
    if (!lists.containsKey(key)) {
      lists.put(key, new ArrayList<>());
    }
    return lists.get(key);
  }
}
