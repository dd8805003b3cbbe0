package dev.rowsift;

/** The values of a STRUCT field. Each child has a value at every index, also under a null. */
public final class StructColumn extends Column {
  private final Column[] children;

  StructColumn(Field field, int size, int nullCount, long[] validity, Column[] children) {
    super(field, size, nullCount, validity);
    this.children = children;
  }

  /** Returns the column of one of {@link Field#children}. */
  public Column child(int index) {
    return children[index];
  }

  /**
   * Returns the first child of that name.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Column child(String name) {
    return children[field().indexOfChild(name)];
  }
}
