package dev.rowsift;

/** The values of an INT64, UINT64 or TIMESTAMP field, or of a TIME field in a finer unit. */
public final class LongColumn extends Column {
  private final long[] values;

  LongColumn(Field field, int size, int nullCount, long[] validity, long[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public long get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public long[] values() {
    return values;
  }
}
