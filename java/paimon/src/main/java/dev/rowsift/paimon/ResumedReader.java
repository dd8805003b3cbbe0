package dev.rowsift.paimon;

import java.io.IOException;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;

/**
 * The rows of Paimon's reader that lie after a position.
 *
 * <p>A count would not do, since that reader also returns rows that are not selected. It is not
 * given a narrower selection either, so that it reads, and fails, just as it would without us.
 */
final class ResumedReader implements FileRecordReader<InternalRow> {
  private final FileRecordReader<InternalRow> reader;
  private final long last;
  private boolean caughtUp;

  /** A {@code last} of -1 keeps every row. */
  ResumedReader(FileRecordReader<InternalRow> reader, long last) {
    this.reader = reader;
    this.last = last;
    caughtUp = last < 0;
  }

  @Override
  public FileRecordIterator<InternalRow> readBatch() throws IOException {
    while (true) {
      FileRecordIterator<InternalRow> batch = reader.readBatch();
      if (caughtUp || batch == null) {
        return batch;
      }
      // Paimon 1.3 loses count unless it is asked for the positions of the rows that are passed.
      for (InternalRow row = batch.next(); row != null; row = batch.next()) {
        if (batch.returnedPosition() > last) {
          FileRecordIterator<InternalRow> rest = new Rest(batch, row);
          caughtUp = true;
          return rest;
        }
      }
      batch.releaseBatch();
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /**
   * A batch from its current row on. It is not columnar, because Paimon's mappings start a columnar
   * batch afresh, and its Arrow converter takes the vectors whole.
   */
  private static final class Rest extends ForwardingIterator<InternalRow, InternalRow> {
    private InternalRow current;

    Rest(FileRecordIterator<InternalRow> batch, InternalRow current) {
      super(batch);
      this.current = current;
    }

    @Override
    public InternalRow next() throws IOException {
      InternalRow row = current;
      current = null;
      return row == null ? source.next() : row;
    }

    @Override
    public boolean skip() throws IOException {
      return next() != null;
    }
  }
}
