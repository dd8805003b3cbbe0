package dev.rowsift.paimon;

import java.util.Locale;

/** The values of {@code rowsift.mode}. */
enum Mode {
  /** Paimon reads every file. */
  OFF,
  /** Paimon reads the files that rowsift cannot. */
  ON,
  /** A file that rowsift cannot read is an error. */
  REQUIRED,
  /** As {@link #ON}, but Paimon reads along, and a difference is an error. */
  VERIFY;

  static Mode parse(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
