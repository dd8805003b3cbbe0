package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import java.io.IOException;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;

/** Decides, file by file, whether rowsift or Paimon reads. */
final class ReaderFactory implements FormatReaderFactory {
  private final FormatReaderFactory stock;
  private final RowType readType;
  private final boolean filtered;
  private final Settings settings;

  ReaderFactory(FormatReaderFactory stock, RowType readType, boolean filtered, Settings settings) {
    this.stock = stock;
    this.readType = readType;
    this.filtered = filtered;
    this.settings = settings;
  }

  /** Throws if no file at all can be read natively. */
  static void checkUsable() throws Fallback {
    if (PaimonVersion.MISFIT != null) {
      throw new Fallback(FallbackReason.PAIMON_VERSION, PaimonVersion.MISFIT);
    }
    if (!Rowsift.isAvailable()) {
      throw new Fallback(FallbackReason.NATIVE_LIBRARY, Rowsift.loadFailure().get());
    }
  }

  @Override
  public FileRecordReader<InternalRow> createReader(Context context) throws IOException {
    NativeReader reader;
    try {
      checkUsable();
      Projection.refuseExtractions(readType);
      reader = NativeReader.open(context, readType, settings, filtered ? stock : null);
    } catch (Fallback fallback) {
      return fallBack(context, fallback);
    } catch (LinkageError e) {
      return fallBack(context, new Fallback(FallbackReason.PAIMON_VERSION, e));
    }
    FileRecordReader<InternalRow> tentative = new Tentative(context, reader);
    return settings.mode == Mode.VERIFY
        ? new VerifyingReader(tentative, stock, context, readType)
        : tentative;
  }

  private FileRecordReader<InternalRow> fallBack(Context context, Fallback fallback)
      throws IOException {
    if (settings.mode == Mode.REQUIRED) {
      throw new RowsiftReadError(
          String.format(
              "rowsift.mode is required, but rowsift cannot read %s (%s): %s",
              context.filePath(), fallback.reason, fallback.getMessage()),
          fallback.getCause());
    }
    Activity.fellBack(fallback, context.filePath());
    return stock.createReader(context);
  }

  /** Codecs and encodings show only in the pages, so the first batch can still be a fallback. */
  private final class Tentative implements FileRecordReader<InternalRow> {
    private final Context context;
    private final NativeReader first;
    private volatile FileRecordReader<InternalRow> settled;

    Tentative(Context context, NativeReader first) {
      this.context = context;
      this.first = first;
    }

    @Override
    public FileRecordIterator<InternalRow> readBatch() throws IOException {
      if (settled == null) {
        try {
          FileRecordIterator<InternalRow> batch = first.readBatchOrFallBack();
          Activity.readNatively();
          settled = first;
          return batch;
        } catch (Fallback fallback) {
          settled = fallBack(context, fallback);
          first.close();
        }
      }
      return settled.readBatch();
    }

    @Override
    public void close() throws IOException {
      FileRecordReader<InternalRow> reader = settled;
      (reader == null ? first : reader).close();
    }
  }
}
