package jbind.hours;

/** Says why a line is left out. It has no stack trace, because a file may hold millions. */
final class BadLineException extends Exception {
  BadLineException(String reason) {
    super(reason, null, false, false);
  }
}
