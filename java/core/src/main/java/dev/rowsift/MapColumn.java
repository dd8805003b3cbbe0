package dev.rowsift;

/** The values of a MAP field. */
public final class MapColumn extends RepeatedColumn {
  private final Column keys;
  private final Column values;

  MapColumn(Field field, int size, int nullCount, long[] validity, int[] offsets, Column[] entry) {
    super(field, size, nullCount, validity, offsets);
    keys = entry[0];
    values = entry[1];
  }

  /** Returns the keys of all maps, back to back. A key is null where the file stores a null. */
  public Column keys() {
    return keys;
  }

  /** Returns the values of all maps, back to back. */
  public Column values() {
    return values;
  }
}
