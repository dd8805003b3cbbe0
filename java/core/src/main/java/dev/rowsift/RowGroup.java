package dev.rowsift;

/** Where a row group lies among a file's rows and among its bytes. */
public final class RowGroup {
  private final long firstRow;
  private final long rows;
  private final long offset;
  private final long bytes;

  RowGroup(long firstRow, long rows, long offset, long bytes) {
    this.firstRow = firstRow;
    this.rows = rows;
    this.offset = offset;
    this.bytes = bytes;
  }

  /** Returns the position of its first row in the file. */
  public long firstRow() {
    return firstRow;
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns where its bytes start in the file. */
  public long offset() {
    return offset;
  }

  /** Returns its stored size. */
  public long bytes() {
    return bytes;
  }

  @Override
  public String toString() {
    return rows + " rows from " + firstRow + ", in " + bytes + " bytes from " + offset;
  }
}
