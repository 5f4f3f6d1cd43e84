package jbind.placement;

import jbind.base.IdSet;

/**
 * What keeps threads from running on every CPU of a mask.
 *
 * @param threads the most that all ranks together should start, as under a CPU quota
 * @param isolated the CPUs to and from which the kernel moves no thread by itself
 */
public record CpuLimits(int threads, IdSet isolated) {
  public static final CpuLimits NONE = new CpuLimits(Integer.MAX_VALUE, IdSet.EMPTY);

  public CpuLimits atMost(int most) {
    return new CpuLimits(Math.min(threads, most), isolated);
  }

  /** Whether the threads of a rank with these CPUs could pile up while some of them idle. */
  boolean unbalances(IdSet cpus) {
    return cpus.size() > 1 && cpus.intersects(isolated);
  }
}
