package dev.rowsift;

/** The values of an INT8 or UINT8 field. */
public final class ByteColumn extends Column {
  private final byte[] values;

  ByteColumn(Field field, int size, int nullCount, long[] validity, byte[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public byte get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public byte[] values() {
    return values;
  }
}
