package dev.rowsift;

import java.util.concurrent.atomic.AtomicReference;

/**
 * Some of a reader's rows, at least one, in arrays on the Java heap.
 *
 * <p>It holds no native memory, and outlives its reader. Closing it is optional, and lets the
 * reader fill the same arrays again; columns that are kept past that may show later values.
 */
public final class Batch implements AutoCloseable {
  private final int rows;
  private final FieldList fields;
  private final Column[] columns;
  private final AtomicReference<BatchStorage> storage;
  private final AtomicReference<BatchStorage> spare;

  Batch(
      int rows,
      FieldList fields,
      Column[] columns,
      BatchStorage storage,
      AtomicReference<BatchStorage> spare) {
    this.rows = rows;
    this.fields = fields;
    this.columns = columns;
    this.storage = new AtomicReference<>(storage);
    this.spare = spare;
  }

  /** Returns the number of rows. */
  public int rows() {
    return rows;
  }

  /** Returns the column of one of {@link ParquetReader#schema}. */
  public Column column(int index) {
    if (storage.get() == null) {
      throw new IllegalStateException("the batch is closed");
    }
    return columns[index];
  }

  /**
   * Returns the first column of that name.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Column column(String name) {
    return column(fields.indexOfName(name));
  }

  /** Gives the arrays back to the reader. Any thread may do so, and more than once. */
  @Override
  public void close() {
    BatchStorage released = storage.getAndSet(null);
    if (released != null) {
      spare.set(released);
    }
  }
}
