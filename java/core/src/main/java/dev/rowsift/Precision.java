package dev.rowsift;

/** How far {@link ParquetFile#select} goes. More may be added. */
public enum Precision {
  // The library knows these by ordinal.

  /** Exactly the rows that pass. */
  EXACT,
  /** Those rows, and all others that the file's metadata cannot rule out. No data page is read. */
  PAGES
}
