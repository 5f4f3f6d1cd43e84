package jbind.options;

/** What communication libraries are told of the choice of NICs. */
public enum NicMode {
  OFF("0"),
  /** Slingshot's NICs stay visible, and Cray MPICH is told which is each rank's. */
  ON("1"),
  /** libfabric shows a rank only its own Slingshot NICs, and Cray MPICH is told nothing. */
  OWN("own");

  final String spelling;

  NicMode(String spelling) {
    this.spelling = spelling;
  }
}
