package jbind.options;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.base.Text;

/** The option {@code cpus:0-3+64-67/4-7+68-71}: each rank's CPUs, by OS number. */
public record CpuMap(List<IdSet> masks) {
  static final String HOW = "put / between ranks and + within one, as in cpus:0-3+8-11/4-7+12-15";

  static CpuMap parse(String text) {
    List<IdSet> masks = new ArrayList<>();
    for (String list : text.split("/", -1)) {
      if (list.contains(":") || list.contains(";")) {
        throw new BadInputException("option cpus cannot take " + Text.quote(list) + "; " + HOW);
      }
      masks.add(IdSet.parse("the option cpus", list.replace('+', ',')));
      if (masks.get(masks.size() - 1).isEmpty()) {
        throw new BadInputException("cpus: gives rank " + (masks.size() - 1) + " no CPU; " + HOW);
      }
    }
    return new CpuMap(List.copyOf(masks));
  }

  /** Refuses a map that is for another job. */
  public List<IdSet> forJob(int ranks, IdSet held, IdSet unreserved) {
    if (masks.size() != ranks) {
      throw new BadInputException(
          "cpus: is a map for "
              + Text.count(masks.size(), "rank")
              + ", but this node has "
              + ranks
              + "; give one list for each rank, and start as many ranks on every node");
    }
    for (int rank = 0; rank < ranks; rank++) {
      IdSet mask = masks.get(rank);
      if (!held.containsAll(mask)) {
        throw refusal(
            rank, mask.minus(held), "outside the job's " + held + "; ask for the whole node");
      }
      if (!unreserved.containsAll(mask)) {
        throw refusal(
            rank, mask.minus(unreserved), "which reserve leaves to the system; add reserve:0/node");
      }
    }
    return masks;
  }

  private static BadInputException refusal(int rank, IdSet cpus, String fault) {
    return new BadInputException(
        "cpus: gives rank " + rank + " the CPUs " + cpus + ", " + fault + ", or change the map");
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("/");
    for (IdSet mask : masks) {
      text.add(mask.toString().replace(',', '+'));
    }
    return text.toString();
  }
}
