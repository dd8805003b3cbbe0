package dev.rowsift;

/** The values of a FLOAT64 field. */
public final class DoubleColumn extends Column {
  private final double[] values;

  DoubleColumn(Field field, int size, int nullCount, long[] validity, double[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
  }

  /** Returns a value. A null reads as 0. */
  public double get(int index) {
    return values[check(index)];
  }

  /** Returns the array behind this column, which may be longer than {@link #size}. */
  public double[] values() {
    return values;
  }
}
