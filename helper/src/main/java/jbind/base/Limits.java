package jbind.base;

/** The largest inputs that jbind takes. docs/reference.md states them. */
public final class Limits {
  public static final int RANKS = 16_384;

  /** CPU, memory node and GPU numbers are below this. */
  public static final int IDS = 16_384;

  public static final int GPUS = 256;
  public static final int NICS = 256;
  public static final int FILE_BYTES = 32 << 20;
  public static final int OPTION_CHARS = 4096;

  private Limits() {}
}
