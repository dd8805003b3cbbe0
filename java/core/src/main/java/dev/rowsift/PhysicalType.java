package dev.rowsift;

/** How Parquet stores a value, in the words and the order of its specification. */
public enum PhysicalType {
  /** One bit. */
  BOOLEAN,
  /** Four bytes. */
  INT32,
  /** Eight bytes. */
  INT64,
  /** A legacy timestamp of twelve bytes. */
  INT96,
  /** Single precision. */
  FLOAT,
  /** Double precision. */
  DOUBLE,
  /** Any number of bytes. */
  BYTE_ARRAY,
  /** The same number of bytes for every value. */
  FIXED_LEN_BYTE_ARRAY
}
