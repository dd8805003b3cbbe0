package dev.rowsift.paimon;

/** Why a file was left to Paimon's own reader. More reasons may be added. */
public enum FallbackReason {
  /** The native library could not be loaded. */
  NATIVE_LIBRARY,
  /** This release of Paimon is not one that rowsift reads for. */
  PAIMON_VERSION,
  /** The query extracts paths from a VARIANT or keys from a MAP while it reads. */
  EXTRACTION,
  /** A column has a type that rowsift does not read, or is shredded or stored as another type. */
  COLUMN_TYPE,
  /** The file is encrypted, uses an unknown codec or encoding, or has too large a footer. */
  FILE_FEATURE
}
