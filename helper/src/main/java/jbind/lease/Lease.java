package jbind.lease;

import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.IdSet;

/**
 * One line of the {@link LeaseBook}.
 *
 * @param outer the process that holds the lease which this one divides, or 0
 * @param share no CPUs while it waits
 */
record Lease(Holder holder, int outer, Claim claim, CpusAndGpus share) {
  static Lease waiting(Holder holder, int outer, Claim claim) {
    return new Lease(holder, outer, claim, new CpusAndGpus(IdSet.EMPTY, IdSet.EMPTY));
  }

  Lease granted(CpusAndGpus given) {
    return new Lease(holder, outer, claim, given);
  }

  boolean isGranted() {
    return !share.cpus().isEmpty();
  }

  String line() {
    return String.join(
        ":",
        "" + holder.pid(),
        "" + holder.started(),
        "" + outer,
        "" + claim.cores(),
        "" + claim.gpus(),
        claim.pool().cpus().toString(),
        claim.pool().gpus().toString(),
        share.cpus().toString(),
        share.gpus().toString());
  }

  /** A damaged line is no lease. Later releases may add fields at the end. */
  static Optional<Lease> parse(String line) {
    String[] fields = line.split(":", -1);
    if (fields.length < 9) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new Lease(
              new Holder(Integer.parseInt(fields[0]), Long.parseLong(fields[1])),
              Integer.parseInt(fields[2]),
              new Claim(
                  share(fields[5], fields[6]),
                  Integer.parseInt(fields[3]),
                  Integer.parseInt(fields[4])),
              share(fields[7], fields[8])));
    } catch (NumberFormatException | BadInputException e) {
      return Optional.empty();
    }
  }

  private static CpusAndGpus share(String cpus, String gpus) {
    return new CpusAndGpus(
        IdSet.parse("a lease's CPUs", cpus), IdSet.parse("a lease's GPUs", gpus));
  }
}
