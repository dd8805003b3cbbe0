package dev.rowsift;

/** One measure of a Parquet reader's work. More may be added. */
public enum Counter {
  // The library knows these by ordinal.

  /** Bytes fetched for pages, merged gaps included. */
  BYTES_READ,
  /** Byte ranges fetched for pages. */
  REQUESTS,
  /** Calls to the source for pages. Each carries one or more requests. */
  ROUND_TRIPS,
  /** Bytes fetched for offset indexes, which the file then keeps for all its readers. */
  INDEX_BYTES,
  /** Data pages fetched. */
  PAGES_READ,
  /** Data pages passed over, in the projected columns of the row groups that were entered. */
  PAGES_SKIPPED,
  /** Rows returned. */
  ROWS,
  /** The most native bytes held at once. */
  PEAK_MEMORY
}
