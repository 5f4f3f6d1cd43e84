package jbind.base;

/** A mistake that the user can put right. The message names the cause and the cure, in one line. */
public final class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(Text.oneLine(message));
  }

  public BadInputException(String message, Throwable cause) {
    super(Text.oneLine(message), cause);
  }
}
