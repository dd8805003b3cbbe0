package dev.rowsift;

/** The values of a FLOAT32 field. */
public final class FloatColumn extends Column {
  private final float[] values;

  FloatColumn(Field field, int size, int nullCount, long[] validity, float[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public float get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public float[] values() {
    return values;
  }
}
