package jbind.placement;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jbind.options.Option;
import jbind.options.Options;
import jbind.topology.Nic;
import jbind.topology.NicChoice;
import jbind.topology.Node;

/**
 * The NICs that ranks may get. jbind chooses among those that {@code nics:} matches, and also takes
 * any that it names in full.
 *
 * @param leftOut a sentence for each of the others
 */
record UsableNics(List<Nic> nics, List<String> leftOut) {
  static UsableNics of(Node node, Options options) {
    boolean limited = options.has(Option.NICS);
    List<Nic> matching = limited ? options.nicNames().matching(node.ports()) : node.ports();
    Set<String> allowed = names(matching);
    Set<String> named = limited ? names(options.nicNames().named(matching)) : Set.of();
    NicChoice choice = new NicChoice(matching, node.gpus());
    UsableNics usable = new UsableNics(new ArrayList<>(), new ArrayList<>());
    for (Nic nic : node.ports()) {
      String why = allowed.contains(nic.name()) ? choice.whyNot(nic) : "nics: does not name it";
      if (why.isEmpty() || named.contains(nic.name())) {
        usable.nics.add(nic);
      } else {
        usable.leftOut.add("NIC " + nic.name() + " is left out: " + why);
      }
    }
    return usable;
  }

  /** A record's own equals is slow to load. */
  private static Set<String> names(List<Nic> nics) {
    Set<String> names = new HashSet<>();
    for (Nic nic : nics) {
      names.add(nic.name());
    }
    return names;
  }
}
