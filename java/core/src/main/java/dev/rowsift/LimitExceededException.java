package dev.rowsift;

/** The input or the work is past a stated limit, or past the reader's memory limit. */
public final class LimitExceededException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LimitExceededException(String message) {
    super(message);
  }
}
