package dev.rowsift;

/** The values of a BOOLEAN field. */
public final class BooleanColumn extends Column {
  private final long[] bits;

  BooleanColumn(Field field, int size, int nullCount, long[] validity, long[] bits) {
    super(field, size, nullCount, validity);
    this.bits = bits;
  }

  /** Returns a value. A null reads as false. */
  public boolean get(int index) {
    return (bits[check(index) >>> 6] & (1L << index)) != 0;
  }

  /** Returns the array behind this column, laid out as {@link #validity} is. */
  public long[] bits() {
    return bits;
  }
}
