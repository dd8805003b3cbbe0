package dev.rowsift;

/** Lists or maps, each a span of the columns below. A null reads as empty. */
public abstract class RepeatedColumn extends Column {
  private final int[] offsets;

  RepeatedColumn(Field field, int size, int nullCount, long[] validity, int[] offsets) {
    super(field, size, nullCount, validity);
    this.offsets = offsets;
  }

  /** Returns where a value starts in the columns below. */
  public final int start(int index) {
    return offsets[check(index)];
  }

  /** Returns where a value ends in the columns below, which is where the next one starts. */
  public final int end(int index) {
    return offsets[check(index) + 1];
  }

  /** Returns the offsets: value {@code i} spans {@code [offsets[i], offsets[i + 1])}. */
  public final int[] offsets() {
    return offsets;
  }
}
