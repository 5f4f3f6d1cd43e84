package jbind.topology.read;

/** Checks on device names, which end up in ranks' variables. Regular expressions load slowly. */
final class Names {
  static final String DIGITS = "0123456789";
  static final String HEX = DIGITS + "abcdef";
  private static final String PLAIN =
      DIGITS + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.-";

  private Names() {}

  static boolean madeOf(String text, String characters) {
    for (int i = 0; i < text.length(); i++) {
      if (characters.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  static boolean isPlain(String name) {
    return name.length() <= 64 && madeOf(name, PLAIN);
  }

  static boolean isAddress(String address) {
    return address.length() <= 16 && madeOf(address, HEX + ":.");
  }

  /** The 3 of {@code nvml3}; -1 unless the name is that prefix and a number. */
  static int number(String name, String prefix) {
    String digits = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
    return digits.length() <= 9 && madeOf(digits, DIGITS) ? Integer.parseInt(digits) : -1;
  }
}
