package dev.rowsift.paimon;

import java.io.IOException;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;

/**
 * Reads a file with rowsift for as long as that works, and the rest of it with Paimon's reader.
 *
 * <p>Under {@code scan.ignore-corrupt-files}, Paimon takes any exception from here for the end of
 * the file. So while this is open, the only exceptions that leave it are those of Paimon's reader.
 */
final class HandoverReader implements FileRecordReader<InternalRow> {
  private final NativeReader ours;
  private final FormatReaderFactory stock;
  private final Context context;
  private final Mode mode;

  /** Null while rowsift reads. */
  private Fallback fallback;

  private volatile FileRecordReader<InternalRow> theirs;
  private volatile boolean closed;

  HandoverReader(NativeReader ours, FormatReaderFactory stock, Context context, Mode mode) {
    this.ours = ours;
    this.stock = stock;
    this.context = context;
    this.mode = mode;
  }

  /** Counts and logs a handover, or throws if the mode forbids it. */
  static void admit(Fallback fallback, Path file, Mode mode) {
    if (!mode.allows(fallback.reason)) {
      throw new RowsiftReadError(
          String.format(
              "rowsift.mode is %s, but rowsift cannot read %s (%s): %s",
              mode, file, fallback.reason, fallback.getMessage()),
          fallback.getCause());
    }
    Activity.fellBack(fallback, file);
  }

  @Override
  public FileRecordIterator<InternalRow> readBatch() throws IOException {
    if (fallback == null) {
      try {
        return ours.readBatch();
      } catch (Fallback e) {
        fallback = e;
      }
    }
    if (theirs == null) {
      handOver();
    }
    return theirs.readBatch();
  }

  private void handOver() throws IOException {
    checkOpen();
    // First, so that the two readers never hold their memory at once.
    ours.abandon();
    admit(fallback, context.filePath(), mode);
    FileRecordReader<InternalRow> opened = reopen();
    theirs = new ResumedReader(opened, ours.lastPosition());
    if (closed) {
      // Another thread closed us meanwhile, and may have seen no reader to close.
      opened.close();
      checkOpen();
    }
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("the reader of " + context.filePath() + " is closed");
    }
  }

  private FileRecordReader<InternalRow> reopen() throws IOException {
    try {
      return stock.createReader(context);
    } catch (IOException | RuntimeException e) {
      // Had Paimon's reader been open all along, it might have outlived the file's name.
      if (fallback.reason != FallbackReason.FILE_SYSTEM
          && !context.fileIO().exists(context.filePath())) {
        throw new RowsiftReadError(
            context.filePath() + " was deleted before Paimon's reader could take it over", e);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    try {
      ours.close();
    } finally {
      FileRecordReader<InternalRow> reader = theirs;
      if (reader != null) {
        reader.close();
      }
    }
  }
}
