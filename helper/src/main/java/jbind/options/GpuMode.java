package jbind.options;

/** Which GPUs a rank sees, and in what order. */
public enum GpuMode {
  /** jbind ignores the GPUs. */
  OFF("0"),
  /** A rank sees only its own. */
  ON("1"),
  /** A rank sees all of the job's, its own first. */
  ALL("all"),
  /** A rank sees all of the job's, its own at the index of its rank. */
  BY_RANK("by-rank");

  final String spelling;

  GpuMode(String spelling) {
    this.spelling = spelling;
  }
}
