package dev.rowsift.paimon;

/** Why a file, or the rest of one, was left to Paimon's own reader. More reasons may be added. */
public enum FallbackReason {
  /** The native library could not be loaded. */
  NATIVE_LIBRARY,
  /** This release of Paimon is not one that rowsift reads for. */
  PAIMON_VERSION,
  /** The query extracts paths from a VARIANT or keys from a MAP while it reads. */
  EXTRACTION,
  /**
   * A column has a type that rowsift does not read, is shredded or stored as another type, or is
   * NOT NULL and missing.
   */
  COLUMN_TYPE,
  /** The file is encrypted, uses an unknown codec or encoding, or has too large a footer. */
  FILE_FEATURE,
  /** To rowsift, the file looks damaged. */
  CORRUPT,
  /**
   * The read would pass {@code rowsift.memory-limit}, {@code rowsift.memory-budget}, or another of
   * rowsift's limits.
   */
  LIMIT,
  /** A fault in rowsift itself. */
  INTERNAL,
  /** The file system failed to open or read the file. */
  FILE_SYSTEM;

  /** Says whether rowsift tried and failed, as opposed to knowing that it should not try. */
  boolean isFailure() {
    return compareTo(FILE_FEATURE) >= 0;
  }
}
