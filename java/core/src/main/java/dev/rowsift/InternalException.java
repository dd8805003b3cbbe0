package dev.rowsift;

/** A fault in rowsift itself. The process is unharmed, and other readers can go on. */
public final class InternalException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  InternalException(String message) {
    super(message);
  }
}
