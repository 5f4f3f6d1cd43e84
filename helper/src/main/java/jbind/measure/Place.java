package jbind.measure;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Limits;
import jbind.topology.Core;
import jbind.topology.Node;

/**
 * Where on its node a rank ran.
 *
 * @param domains how many cores each NUMA domain has
 * @param cores the rank's, counted through one domain after another
 */
public record Place(List<Integer> domains, String cores) {
  static Place of(Node node, IdSet cpus) {
    List<Core> all = node.cores().stream().sorted(Comparator.comparingInt(Core::domain)).toList();
    List<Integer> domains = new ArrayList<>();
    BitSet own = new BitSet();
    for (int i = 0; i < all.size(); i++) {
      if (i == 0 || all.get(i).domain() != all.get(i - 1).domain()) {
        domains.add(0);
      }
      domains.set(domains.size() - 1, domains.get(domains.size() - 1) + 1);
      own.set(i, all.get(i).cpus().intersects(cpus));
    }
    return new Place(domains, IdSet.of(own).toString());
  }

  public IdSet coreSet() {
    return IdSet.parse("a rank's cores", cores);
  }

  boolean isWhole() {
    try {
      return domains != null
          && cores != null
          && !coreSet().isEmpty()
          && domains.size() <= Limits.IDS
          && domains.stream().allMatch(size -> size != null && size > 0 && size <= Limits.IDS);
    } catch (BadInputException e) {
      return false;
    }
  }
}
