package dev.rowsift;

/** The values of an INT16 or UINT16 field, or the bits of a FLOAT16 field. */
public final class ShortColumn extends Column {
  private final short[] values;

  ShortColumn(Field field, int size, int nullCount, long[] validity, short[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public short get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public short[] values() {
    return values;
  }
}
