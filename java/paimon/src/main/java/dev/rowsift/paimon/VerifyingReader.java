package dev.rowsift.paimon;

import java.io.IOException;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * Reads a file with Paimon's reader too, and hands out a batch only once every row of it agrees.
 *
 * <p>The two may batch differently. That one fails where the other reads on is a difference too.
 */
final class VerifyingReader implements FileRecordReader<InternalRow> {
  private final FileRecordReader<InternalRow> ours;
  private final FormatReaderFactory stock;
  private final Context context;
  private final RowType readType;
  private final RoaringBitmap32 selection;
  private volatile FileRecordReader<InternalRow> theirs;
  private FileRecordIterator<InternalRow> theirBatch;
  private boolean fellBack;

  VerifyingReader(
      FileRecordReader<InternalRow> ours,
      FormatReaderFactory stock,
      Context context,
      RowType readType) {
    this.ours = ours;
    this.stock = stock;
    this.context = context;
    this.readType = readType;
    selection = PaimonVersion.selection(context);
  }

  @Override
  public FileRecordIterator<InternalRow> readBatch() throws IOException {
    FileRecordIterator<InternalRow> batch = ours.readBatch();
    try {
      if (batch instanceof BatchIterator) {
        compare((BatchIterator) batch);
      } else if (batch != null) {
        fellBack = true;
      } else if (!fellBack && theirNext() != null) {
        throw difference("only Paimon returns position " + theirBatch.returnedPosition(), null);
      }
    } catch (IOException | RuntimeException e) {
      throw difference("only rowsift reads it: " + e, e);
    }
    return batch;
  }

  private void compare(BatchIterator batch) throws IOException {
    BatchIterator rows = batch.copy(batch.columns());
    for (InternalRow row = rows.next(); row != null; row = rows.next()) {
      InternalRow expected = theirNext();
      long position = rows.returnedPosition();
      if (expected == null || position < theirBatch.returnedPosition()) {
        throw difference("only rowsift returns position " + position, null);
      }
      if (position > theirBatch.returnedPosition()) {
        throw difference("only Paimon returns position " + theirBatch.returnedPosition(), null);
      }
      for (int i = 0; i < readType.getFieldCount(); i++) {
        if (!Values.equal(readType.getTypeAt(i), row, expected, i)) {
          String column = readType.getFields().get(i).name();
          throw difference("column " + column + " at position " + position, null);
        }
      }
    }
  }

  private InternalRow theirNext() throws IOException {
    if (theirs == null) {
      theirs = stock.createReader(context);
    }
    while (true) {
      InternalRow row = theirBatch == null ? null : theirBatch.next();
      if (row != null) {
        if (isSelected(theirBatch.returnedPosition())) {
          return row;
        }
        continue;
      }
      if (theirBatch != null) {
        theirBatch.releaseBatch();
      }
      theirBatch = theirs.readBatch();
      if (theirBatch == null) {
        return null;
      }
    }
  }

  /** Paimon 1 has no {@code FileRecordIterator.selection}. */
  private boolean isSelected(long position) {
    return selection == null || selection.contains((int) position);
  }

  /** The message names no value, since it will be logged. */
  private RowsiftReadError difference(String what, Throwable cause) {
    return new RowsiftReadError(
        "rowsift and Paimon differ on " + context.filePath() + ": " + what, cause);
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
