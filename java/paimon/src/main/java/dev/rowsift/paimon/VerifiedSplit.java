package dev.rowsift.paimon;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.TableRead;
import org.apache.paimon.types.RowType;

/** A split's rows by the direct route, each checked against what Paimon's own read returns. */
final class VerifiedSplit implements RecordReader<InternalRow> {
  private final RecordReader<InternalRow> ours;
  private final TableRead stock;
  private final Split split;
  private final RowType type;
  private RecordReader<InternalRow> theirs;
  private RecordIterator<InternalRow> theirBatch;
  private long rows;

  VerifiedSplit(RecordReader<InternalRow> ours, TableRead stock, Split split, RowType type) {
    this.ours = ours;
    this.stock = stock;
    this.split = split;
    this.type = type;
  }

  @Override
  public RecordIterator<InternalRow> readBatch() throws IOException {
    RecordIterator<InternalRow> batch = ours.readBatch();
    if (batch == null) {
      if (theirNext() != null) {
        throw difference("only Paimon returns a row");
      }
      return null;
    }
    // Its own transform keeps what kind of iterator it is, which engines ask for positions.
    return batch.transform(this::checked);
  }

  private InternalRow checked(InternalRow row) {
    InternalRow expected;
    try {
      expected = theirNext();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (expected == null) {
      throw difference("only rowsift returns a row");
    }
    for (int i = 0; i < type.getFieldCount(); i++) {
      if (!Values.equal(type.getTypeAt(i), row, expected, i)) {
        throw difference("column " + type.getFieldNames().get(i));
      }
    }
    rows++;
    return row;
  }

  private InternalRow theirNext() throws IOException {
    if (theirs == null) {
      theirs = stock.createReader(split);
    }
    while (theirBatch != null || (theirBatch = theirs.readBatch()) != null) {
      InternalRow row = theirBatch.next();
      if (row != null) {
        return row;
      }
      theirBatch.releaseBatch();
      theirBatch = null;
    }
    return null;
  }

  private RowsiftReadError difference(String what) {
    return new RowsiftReadError(
        "rowsift and Paimon differ after " + rows + " rows of " + split + ": " + what, null);
  }

  @Override
  public void close() throws IOException {
    try {
      ours.close();
    } finally {
      if (theirs != null) {
        theirs.close();
      }
    }
  }
}
