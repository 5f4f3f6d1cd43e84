package jbind.rank;

/** Why a rank's MPI time cannot be trusted, in the order of the bits in preload/rank_record.h. */
public enum Doubt {
  SEVERAL_MPI_PROCESSES("several MPI processes ran within one rank; start each through jbind-exec"),
  CALL_DID_NOT_RETURN("an MPI call had not returned at MPI_Finalize"),
  STARTED_RANKS("a rank started other ranks, which are profiled by themselves");

  public final String reason;

  Doubt(String reason) {
    this.reason = reason;
  }

  public boolean isIn(int bits) {
    return (bits >> ordinal() & 1) == 1;
  }
}
