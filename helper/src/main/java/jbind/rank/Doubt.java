package jbind.rank;

/** Why a rank's MPI time cannot be trusted, with its bit in rank/record.h. */
public enum Doubt {
  SEVERAL_MPI_PROCESSES(
      1, "several MPI processes ran within one rank; start each through jbind-exec"),
  CALL_DID_NOT_RETURN(2, "an MPI call had not returned at MPI_Finalize"),
  STARTED_RANKS(4, "a rank started other ranks, which are profiled by themselves"),
  CALLS_NOT_SEEN(8, "some of the program's MPI calls could not be redirected");

  private final int bit;
  private final String reason;

  Doubt(int bit, String reason) {
    this.bit = bit;
    this.reason = reason;
  }

  /** That of the first doubt among the bits, or null. */
  public static String reasonIn(int bits) {
    for (Doubt doubt : values()) {
      if (doubt.isIn(bits)) {
        return doubt.reason;
      }
    }
    return null;
  }

  public boolean isIn(int bits) {
    return (bits & bit) != 0;
  }
}
