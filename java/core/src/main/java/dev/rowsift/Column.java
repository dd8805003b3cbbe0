package dev.rowsift;

/**
 * The values of one field in a {@link Batch}. Cast it to the subclass that its {@link FieldType}
 * names.
 *
 * <p>A column is a view of arrays on the Java heap, laid out as Arrow lays them out, with offsets
 * that start at 0. Once its batch is closed, they may show the values of a later batch.
 */
public abstract class Column {
  private final Field field;
  private final int size;
  private final int nullCount;
  private final long[] validity;

  Column(Field field, int size, int nullCount, long[] validity) {
    this.field = field;
    this.size = size;
    this.nullCount = nullCount;
    this.validity = validity;
  }

  /** Returns the name and the type. */
  public final Field field() {
    return field;
  }

  /** Returns the number of values, nulls included. */
  public final int size() {
    return size;
  }

  /** Returns the number of nulls. */
  public final int nullCount() {
    return nullCount;
  }

  /** Says whether a value is null. */
  public final boolean isNull(int index) {
    check(index);
    return validity != null && (validity[index >>> 6] & (1L << index)) == 0;
  }

  /**
   * Returns a set bit for each value that is not null: bit {@code i % 64} of word {@code i / 64}.
   * Bits past {@link #size} mean nothing. Returns null if no value is null.
   */
  public final long[] validity() {
    return validity;
  }

  final int check(int index) {
    return Arguments.checkIndex(index, size);
  }
}
