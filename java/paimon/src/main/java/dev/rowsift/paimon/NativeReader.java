package dev.rowsift.paimon;

import dev.rowsift.Batch;
import dev.rowsift.Int96;
import dev.rowsift.LimitExceededException;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Selection;
import dev.rowsift.UnsupportedFeatureException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * One file's selected rows, decoded by rowsift.
 *
 * <p>Damage and failed I/O are an {@link IOException}, which Paimon may be told to ignore. Anything
 * else that goes wrong is a {@link RowsiftReadError}, which it cannot.
 */
final class NativeReader implements FileRecordReader<InternalRow> {
  private static final String POSITION_COLUMN = "__rowsift_position";

  /** A shorter file is decoded before another thread has started. */
  private static final long LEAST_BYTES_FOR_THREADS = 64 << 10;

  private final Context context;
  private final FileBytes bytes;
  private final ParquetReader reader;
  private final Projection projection;
  private final int defaultBatchSize;
  private final AtomicBoolean closed = new AtomicBoolean();
  private int batchSize;

  private NativeReader(
      Context context,
      FileBytes bytes,
      ParquetReader reader,
      Projection projection,
      int batchSize) {
    this.context = context;
    this.bytes = bytes;
    this.reader = reader;
    this.projection = projection;
    this.defaultBatchSize = batchSize;
    this.batchSize = batchSize;
  }

  /**
   * Opens a file.
   *
   * @param pruner Paimon's readers for the query's filters, or null if it has none
   */
  static NativeReader open(
      Context context, RowType readType, Settings settings, FormatReaderFactory pruner)
      throws IOException, Fallback {
    FileBytes bytes =
        new FileBytes(context.fileIO().newInputStream(context.filePath()), context.fileSize());
    int threads = bytes.size() < LEAST_BYTES_FOR_THREADS ? 1 : settings.threads;
    NativeReader opened = null;
    try (ParquetFile file = bytes.openFile(pruner != null)) {
      ParquetOptions options =
          new ParquetOptions()
              .batchSize(settings.batchSize)
              .threads(threads)
              .memoryLimit(settings.memoryLimit)
              .verifyChecksums(settings.verifyChecksums)
              .positionColumn(POSITION_COLUMN)
              .stringsAsBinary(true)
              .int96(Int96.RAW);
      Projection projection =
          new Projection(readType, file.schema(), settings.caseSensitive, options);
      long[] kept = pruner == null ? null : StockPruning.keptRanges(pruner, context, bytes);
      bytes.planReads(options, file.rowGroups(), threads, kept != null);
      try (Selection rows = select(context.selection(), kept, file.rows())) {
        ParquetReader reader = file.reader(rows, null, options);
        opened = new NativeReader(context, bytes, reader, projection, settings.batchSize);
      }
      return opened;
    } catch (UnsupportedFeatureException | LimitExceededException e) {
      throw new Fallback(FallbackReason.FILE_FEATURE, e);
    } catch (IOException e) {
      throw unreadable(context, e);
    } catch (RuntimeException e) {
      throw ownFailure(context, e);
    } finally {
      if (opened == null) {
        IOUtils.closeQuietly(bytes);
      }
    }
  }

  /** Returns null for every row. Like Paimon, it passes over positions that the file lacks. */
  private static Selection select(RoaringBitmap32 bitmap, long[] kept, long rows) {
    if (bitmap == null) {
      return kept == null ? null : Selection.fromRanges(kept);
    }
    if (kept == null && (bitmap.isEmpty() || Integer.toUnsignedLong(bitmap.last()) < rows)) {
      return Bitmaps.toSelection(bitmap);
    }
    try (Selection selected = Bitmaps.toSelection(bitmap)) {
      if (kept == null) {
        return selected.slice(0, rows);
      }
      try (Selection unpruned = Selection.fromRanges(kept)) {
        return selected.and(unpruned);
      }
    }
  }

  @Override
  public FileRecordIterator<InternalRow> readBatch() throws IOException {
    try {
      return readBatchOrFallBack();
    } catch (Fallback tooLate) {
      throw ownFailure(context, tooLate.getCause());
    }
  }

  FileRecordIterator<InternalRow> readBatchOrFallBack() throws IOException, Fallback {
    try {
      followBatchSizer();
      Batch batch = reader.next();
      return batch == null ? null : BatchIterator.over(batch, projection, context);
    } catch (UnsupportedFeatureException e) {
      throw new Fallback(FallbackReason.FILE_FEATURE, e);
    } catch (IOException e) {
      throw unreadable(context, e);
    } catch (RuntimeException e) {
      if (closed.get()) {
        throw new IOException("the reader of " + context.filePath() + " is closed", e);
      }
      throw ownFailure(context, e);
    }
  }

  private void followBatchSizer() {
    if (PaimonVersion.HAS_BATCH_SIZER && context.readBatchSizer() != null) {
      int wanted = context.readBatchSizer().batchSize().orElse(defaultBatchSize);
      if (wanted != batchSize) {
        reader.setBatchSize(wanted);
        batchSize = wanted;
      }
    }
  }

  private static IOException unreadable(Context context, IOException cause) {
    return new IOException("cannot read " + context.filePath() + ": " + cause.getMessage(), cause);
  }

  private static RowsiftReadError ownFailure(Context context, Throwable cause) {
    return new RowsiftReadError(
        String.format(
            "rowsift failed on %s, which Paimon may read with rowsift.mode=off: %s",
            context.filePath(), cause.getMessage()),
        cause);
  }

  @Override
  public void close() throws IOException {
    if (!closed.getAndSet(true)) {
      reader.close();
      bytes.close();
    }
  }
}
