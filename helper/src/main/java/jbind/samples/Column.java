package jbind.samples;

/** What a sample counts, as rank/sampler/counters.h names it. docs/formats.md explains each. */
public enum Column {
  PRESENT,
  SPAN,
  MPI,
  MPI_FILES,
  PAUSED,
  SEEN,
  RUN,
  DELAY,
  SPIN,
  BUSIEST,
  SYSTEM,
  ALL_ON_DISK,
  ALL_ASLEEP,
  ONE_RUNNING,
  SOME_ON_DISK,
  CLOCK,
  CPUS_IDLE,
  STOLEN,
  THROTTLED,
  OTHER_CPUS_BUSY,
  COUNTED,
  GPU_SEEN,
  GPU_BUSY,
  READ_BYTES,
  WRITTEN_BYTES,
  READS,
  WRITES,
  STORED_BYTES,
  MAJOR_FAULTS,
  REFAULTS,
  INSTRUCTIONS,
  CYCLES,
  CACHE_MISSES;

  static final Column[] ALL = values();

  boolean isTime() {
    return compareTo(READ_BYTES) < 0;
  }
}
