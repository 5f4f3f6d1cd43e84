package jbind.options;

/** Where a rank's memory comes from. */
public enum MemoryMode {
  LOCAL("local"),
  BIND("bind"),
  PREFERRED("preferred"),
  INTERLEAVE("interleave"),
  HBM("preferred");

  private final String policy;

  MemoryMode(String policy) {
    this.policy = policy;
  }

  /** The name of the kernel's policy over the rank's NUMA nodes. */
  public String policy() {
    return policy;
  }
}
