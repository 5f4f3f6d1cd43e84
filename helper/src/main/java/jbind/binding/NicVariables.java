package jbind.binding;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import jbind.base.IdSet;
import jbind.placement.Rank;
import jbind.topology.Nic;
import jbind.variables.Exports;

/** Tells communication libraries each rank's NICs. */
final class NicVariables {
  private final String mpichMapping;

  NicVariables(List<Rank> ranks) {
    Map<String, List<Integer>> ranksByNic = new TreeMap<>();
    for (Rank rank : ranks) {
      if (!rank.nics().isEmpty() && rank.nics().get(0).fabric() == Nic.Fabric.SLINGSHOT) {
        String number = rank.nics().get(0).device().replace("cxi", "");
        ranksByNic.putIfAbsent(number, new ArrayList<>());
        ranksByNic.get(number).add(rank.index());
      }
    }
    StringJoiner mapping = new StringJoiner(";");
    for (Map.Entry<String, List<Integer>> nic : ranksByNic.entrySet()) {
      mapping.add(nic.getKey() + ":" + IdSet.of(nic.getValue()));
    }
    mpichMapping = mapping.toString();
  }

  /**
   * Given no NICs, this clears the ones that an outer jbind chose, since they suited other CPUs.
   */
  void export(List<Nic> nics, Exports exports) {
    StringJoiner verbs = new StringJoiner(",");
    StringJoiner ports = new StringJoiner(",");
    StringJoiner slingshot = new StringJoiner(",");
    for (Nic nic : nics) {
      if (nic.fabric() == Nic.Fabric.VERBS) {
        ports.add(nic.device() + ":" + nic.port());
        verbs.add(nic.device());
      } else {
        slingshot.add(nic.device());
      }
    }
    boolean hasVerbs = verbs.length() > 0;
    exports.offer("UCX_NET_DEVICES", hasVerbs ? ports.toString() : null);
    // Without the "=", NCCL takes mlx5_1 to mean mlx5_11 too.
    exports.offer("NCCL_IB_HCA", hasVerbs ? "=" + verbs : null);
    exports.offer("FI_CXI_DEVICE_NAME", slingshot.length() > 0 ? slingshot.toString() : null);
    boolean mapped = slingshot.length() > 0 && !exports.inherited().isUsers("MPICH_OFI_NIC_POLICY");
    exports.offer("MPICH_OFI_NIC_POLICY", mapped ? "USER" : null);
    exports.offer("MPICH_OFI_NIC_MAPPING", mapped ? mpichMapping : null);
  }
}
