package dev.rowsift;

/** How INT96 timestamps are returned. */
public enum Int96 {
  // The library knows these by ordinal.

  /** Nanoseconds since 1970, which reach from the year 1677 to 2262. Any other is an error. */
  NANOS,
  /** Microseconds since 1970, rounded down. */
  MICROS,
  /** Milliseconds since 1970, rounded down. */
  MILLIS,
  /** The 12 stored bytes: nanoseconds of the day, then the Julian day, both little-endian. */
  RAW
}
