package jbind.topology;

/** Something that a reader found and the model cannot hold, as a sentence for people. */
public record Remark(Topic topic, String text) {
  public enum Topic {
    /** A device that nobody would miss, such as a port that is down. */
    UNUSABLE,
    OTHER_VENDOR,
    NUMA_CONFLICT,
    /** The kernel cannot prefer several NUMA nodes. */
    OLD_KERNEL
  }
}
