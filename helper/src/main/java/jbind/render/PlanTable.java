package jbind.render;

import java.util.ArrayList;
import java.util.List;
import jbind.base.Text;
import jbind.binding.Binding;
import jbind.placement.Plan;
import jbind.placement.Rank;

/** A plan for people to read. */
public final class PlanTable {
  private PlanTable() {}

  public static String of(Binding binding) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RANK", "CPUS", "THREADS", "GPUS", "NICS", "MEMS"));
    for (Rank rank : binding.ranks()) {
      rows.add(
          List.of(
              "" + rank.index(),
              rank.cpus().toString(),
              "" + rank.threads(),
              orDash(rank.gpuIndices()),
              orDash(rank.nicNames()),
              rank.mems().toString()));
    }
    StringBuilder text = new StringBuilder();
    List<String> reasons = binding.reasons();
    for (String reason : binding.options().isVerbose() ? reasons : reasons.subList(0, 1)) {
      text.append(reason).append('\n');
    }
    text.append(Columns.align(rows));
    for (Plan.Warning warning : binding.warnings()) {
      text.append("warning: ").append(warning.text()).append('\n');
    }
    return text.toString();
  }

  private static String orDash(List<?> items) {
    return items.isEmpty() ? "-" : Text.commas(items);
  }
}
