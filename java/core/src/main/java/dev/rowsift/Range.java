package dev.rowsift;

/** Consecutive positions, from {@link #first} to {@link #last} inclusive. */
public final class Range {
  private final long first;
  private final long last;

  private Range(long first, long last) {
    this.first = first;
    this.last = last;
  }

  /**
   * Returns the range with these ends.
   *
   * @throws IllegalArgumentException if {@code first} is past {@code last}, both unsigned
   */
  public static Range of(long first, long last) {
    Range range = new Range(first, last);
    if (Long.compareUnsigned(first, last) > 0) {
      throw new IllegalArgumentException("the range " + range + " ends before it starts");
    }
    return range;
  }

  /** Returns the first position. */
  public long first() {
    return first;
  }

  /** Returns the last position, which belongs to the range. */
  public long last() {
    return last;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Range && ((Range) other).first == first && ((Range) other).last == last;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(first) + Long.hashCode(last);
  }

  @Override
  public String toString() {
    return "[" + Long.toUnsignedString(first) + ", " + Long.toUnsignedString(last) + "]";
  }
}
