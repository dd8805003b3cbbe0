package dev.rowsift;

import java.io.IOException;

/** The input is valid, but uses something that rowsift does not read, such as encryption. */
public final class UnsupportedFeatureException extends IOException {
  private static final long serialVersionUID = 1L;

  UnsupportedFeatureException(String message) {
    super(message);
  }
}
