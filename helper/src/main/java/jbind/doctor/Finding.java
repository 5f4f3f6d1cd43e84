package jbind.doctor;

/** One fact about the node. Warnings and errors have a {@code fix}; for the others it is empty. */
public record Finding(Severity level, String subject, String text, String fix) {
  /** From the best to the worst. */
  public enum Severity {
    OK,
    /** Not set up, which is no fault. */
    NOTE,
    /** Slower or less complete than it could be, or it could not be checked. */
    WARNING,
    /** What the site has set up does not work, or is unsafe. */
    ERROR
  }
}
