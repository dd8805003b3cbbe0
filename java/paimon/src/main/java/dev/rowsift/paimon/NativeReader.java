package dev.rowsift.paimon;

import dev.rowsift.Batch;
import dev.rowsift.Filter;
import dev.rowsift.Int96;
import dev.rowsift.LimitExceededException;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Precision;
import dev.rowsift.Selection;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/** One file's selected rows, decoded by rowsift. It remembers how far it got. */
final class NativeReader implements Closeable {
  /** The places where tests make a read fail. */
  interface Probe {
    /** Step 0 ends the opening. Each later one follows the decoding of a batch, or of the end. */
    void reached(long step) throws IOException;
  }

  /** Null outside tests. */
  static volatile Probe probe;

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
  private long batches;
  private long lastPosition = -1;

  /** Whether a call has begun and not returned, so that decoded rows may have been dropped. */
  private boolean midBatch;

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
   * @param stock Paimon's readers for the same filters
   */
  static NativeReader open(
      Context context,
      RowType readType,
      Settings settings,
      List<Predicate> filters,
      FormatReaderFactory stock)
      throws IOException, Fallback {
    FileBytes bytes = FileBytes.open(context);
    int threads = bytes.size() < LEAST_BYTES_FOR_THREADS ? 1 : settings.threads;
    NativeReader opened = null;
    try (ParquetFile file =
        openFile(context, bytes, settings, !filters.isEmpty() && !settings.filtering)) {
      ParquetOptions options =
          new ParquetOptions()
              .batchSize(settings.batchSize)
              .threads(threads)
              .memoryLimit(settings.memoryLimit)
              .memoryBudget(SharedMemory.budget(settings.memoryBudget))
              .verifyChecksums(settings.verifyChecksums)
              .positionColumn(POSITION_COLUMN)
              .stringsAsBinary(true)
              .dictionaries(true)
              .int96(Int96.RAW);
      if (settings.cacheSize > 0) {
        options.cache(SharedCache.ofAtLeast(settings.cacheSize));
      }
      Projection projection =
          new Projection(readType, file.schema(), settings.caseSensitive, options);
      Filter filter = settings.filtering ? Predicates.translate(filters, file.schema()) : null;
      long[] kept =
          filters.isEmpty() || filter != null
              ? null
              : StockPruning.keptRanges(stock, context, bytes);
      bytes.planReads(options, file.rowGroups(), threads, kept != null || filter != null);
      try (Selection rows = select(PaimonVersion.selection(context), kept, file.rows());
          Selection passing =
              filter == null ? null : file.select(filter, rows, null, options, Precision.EXACT)) {
        probe(0);
        ParquetReader reader = file.reader(passing == null ? rows : passing, null, options);
        opened = new NativeReader(context, bytes, reader, projection, settings.batchSize);
      }
      return opened;
    } finally {
      if (opened == null) {
        bytes.abandon();
      }
    }
  }

  private static ParquetFile openFile(
      Context context, FileBytes bytes, Settings settings, boolean exactly)
      throws IOException, Fallback {
    try {
      if (settings.cacheSize == 0) {
        return bytes.openFile(exactly);
      }
      try (ParquetFile nameless = bytes.openFile(exactly)) {
        return SharedCache.identify(nameless, context);
      }
    } catch (LimitExceededException e) {
      throw Fallback.after(e, FallbackReason.FILE_FEATURE);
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

  /** Returns the next rows, or null at the end. */
  FileRecordIterator<InternalRow> readBatch() throws Fallback {
    if (midBatch) {
      throw new Fallback(FallbackReason.INTERNAL, "an Error cut the last batch short");
    }
    midBatch = true;
    try {
      followBatchSizer();
      Batch batch = reader.next();
      probe(++batches);
      if (batches == 1) {
        Activity.readNatively();
      }
      FileRecordIterator<InternalRow> rows = null;
      if (batch != null) {
        rows = BatchIterator.over(batch, projection, context);
        lastPosition = projection.positions(batch)[batch.rows() - 1];
        Activity.ROWS.add(batch.rows());
      }
      midBatch = false;
      return rows;
    } catch (IOException | RuntimeException | LinkageError e) {
      throw Fallback.after(e);
    }
  }

  /** Returns the position of the last row of the last batch that was returned, or -1. */
  long lastPosition() {
    return lastPosition;
  }

  private static void probe(long step) throws IOException {
    Probe installed = probe;
    if (installed != null) {
      installed.reached(step);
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

  /** Closes after a failure, which a second one must not replace. */
  void abandon() {
    if (!closed.getAndSet(true)) {
      reader.close();
      bytes.abandon();
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed.getAndSet(true)) {
      reader.close();
      bytes.close();
    }
  }
}
