package dev.rowsift;

import java.io.IOException;

/** The bytes are damaged, or are not in the named format. */
public final class CorruptDataException extends IOException {
  private static final long serialVersionUID = 1L;

  CorruptDataException(String message) {
    super(message);
  }
}
