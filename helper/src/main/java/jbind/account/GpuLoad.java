package jbind.account;

/**
 * How much work the GPUs in use had. They are what is paid for, so this decides which losses of
 * cores matter, in a launch and in a whole job.
 *
 * @param busy the share of their time; 0 if none was used
 */
public record GpuLoad(double busy) {
  private static final double BUSY = 0.6;

  /** Nothing that the cores do could gain much then. */
  private static final double SATURATED = 0.9;

  /** A driver keeps some memory for itself, and Intel's wakes a GPU that is read. */
  private static final long DRIVERS_OWN_BYTES = 1L << 30;

  private static final double AWAKE = 0.005;

  /** The memory is null if it is not known. */
  public static boolean showsUse(double busy, Long memoryBytes) {
    return busy > AWAKE || (memoryBytes != null && memoryBytes > DRIVERS_OWN_BYTES);
  }

  public boolean isBusy() {
    return busy >= BUSY;
  }

  public boolean excuses(Use use) {
    boolean leavesCoresIdle = use == Use.SERIAL || use == Use.IDLE || use == Use.UNUSED;
    return busy >= SATURATED || (isBusy() && leavesCoresIdle);
  }
}
