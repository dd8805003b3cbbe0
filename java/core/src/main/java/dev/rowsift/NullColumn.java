package dev.rowsift;

/** The values of a NULL field, all of which are null. */
public final class NullColumn extends Column {
  NullColumn(Field field, int size) {
    super(field, size, size, size == 0 ? null : new long[(size + 63) >>> 6]);
  }
}
