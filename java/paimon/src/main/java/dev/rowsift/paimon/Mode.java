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
  /** Paimon reads along. A difference is an error, and so is a failure of rowsift's. */
  VERIFY;

  /** That of the read that began last, or null before the first. */
  static volatile Mode latest;

  static Mode parse(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }

  /** A failure of the file system says nothing about rowsift, so no mode holds it against us. */
  boolean allows(FallbackReason reason) {
    return this == ON
        || reason == FallbackReason.FILE_SYSTEM
        || this == VERIFY && !reason.isFailure();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
