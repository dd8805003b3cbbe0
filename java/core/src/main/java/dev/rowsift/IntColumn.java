package dev.rowsift;

/** The values of an INT32, UINT32 or DATE field, or of a TIME field in milliseconds. */
public final class IntColumn extends Column {
  private final int[] values;

  IntColumn(Field field, int size, int nullCount, long[] validity, int[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public int get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public int[] values() {
    return values;
  }
}
