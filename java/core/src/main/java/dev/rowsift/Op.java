package dev.rowsift;

/** How a {@link Filter} tests a column. More may be added. */
public enum Op {
  // The library knows these by ordinal.

  /** Equal to the one literal. */
  EQ,
  /** Not equal to it. */
  NE,
  /** Below it. */
  LT,
  /** Below it or equal. */
  LE,
  /** Above it. */
  GT,
  /** Above it or equal. */
  GE,
  /** Equal to any of the literals, of which there may be none. */
  IN,
  /** Null. It takes no literal, and suits a struct, a list or a map too. */
  IS_NULL,
  /** Starts with the one literal's bytes. */
  STARTS_WITH
}
