package dev.rowsift;

/** The values of a LIST field. */
public final class ListColumn extends RepeatedColumn {
  private final Column elements;

  ListColumn(
      Field field, int size, int nullCount, long[] validity, int[] offsets, Column elements) {
    super(field, size, nullCount, validity, offsets);
    this.elements = elements;
  }

  /** Returns the elements of all lists, back to back. */
  public Column elements() {
    return elements;
  }
}
