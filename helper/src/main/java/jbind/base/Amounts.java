package jbind.base;

/**
 * Numbers for people to read. Each profiled launch waits for these, and formats are slow to load.
 */
public final class Amounts {
  private static final String[] BYTE_UNITS = {" bytes", " KiB", " MiB", " GiB", " TiB", " PiB"};

  private Amounts() {}

  public static String percent(Double share) {
    return share == null ? "unknown" : Math.round(100 * share) + "%";
  }

  public static String seconds(double seconds) {
    return decimal(seconds, seconds < 0.1 ? 3 : seconds < 10 ? 2 : seconds < 100 ? 1 : 0) + " s";
  }

  /** As {@link #seconds}, but in minutes and hours where that reads better. */
  public static String duration(double seconds) {
    long minutes = Math.round(seconds / 60);
    return seconds < 600
        ? seconds(seconds)
        : (minutes < 60 ? "" : minutes / 60 + " h ") + minutes % 60 + " min";
  }

  public static String bytes(double bytes) {
    double amount = bytes;
    int unit = 0;
    for (; amount >= 1000 && unit < BYTE_UNITS.length - 1; unit++) {
      amount /= 1024;
    }
    return decimal(amount, unit > 0 && amount < 9.95 ? 1 : 0) + BYTE_UNITS[unit];
  }

  /** As in 1.6 and 48. */
  public static String rough(double number) {
    return decimal(number, number < 9.95 ? 1 : 0);
  }

  public static String decimal(double number, int decimals) {
    long unit = Math.round(Math.pow(10, decimals));
    long units = Math.round(number * unit);
    String fraction = Long.toString(unit + units % unit).substring(1);
    return units / unit + (decimals > 0 ? "." : "") + fraction;
  }
}
