package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;

/** Decides, file by file, whether rowsift or Paimon reads. */
final class ReaderFactory implements FormatReaderFactory {
  private final FormatReaderFactory stock;
  private final RowType readType;
  private final List<Predicate> filters;
  private final Settings settings;

  ReaderFactory(
      FormatReaderFactory stock, RowType readType, List<Predicate> filters, Settings settings) {
    this.stock = stock;
    this.readType = readType;
    this.filters = filters;
    this.settings = settings;
  }

  /** Throws if no file at all can be read natively. */
  static void checkUsable() throws Fallback {
    if (PaimonVersion.MISFIT != null) {
      throw new Fallback(FallbackReason.PAIMON_VERSION, PaimonVersion.MISFIT);
    }
    Optional<Throwable> failure = Rowsift.loadFailure();
    if (failure.isPresent()) {
      throw new Fallback(FallbackReason.NATIVE_LIBRARY, failure.get());
    }
  }

  @Override
  public FileRecordReader<InternalRow> createReader(Context context) throws IOException {
    NativeReader reader;
    try {
      checkUsable();
      Projection.refuseExtractions(readType);
      reader = NativeReader.open(context, readType, settings, filters, stock);
    } catch (Fallback fallback) {
      return fallBack(context, fallback);
    } catch (IOException | RuntimeException | LinkageError e) {
      return fallBack(context, Fallback.after(e));
    }
    FileRecordReader<InternalRow> ours = new HandoverReader(reader, stock, context, settings.mode);
    // A read that filters here is verified as a whole, by its split.
    return settings.mode == Mode.VERIFY && !settings.filtering
        ? new VerifyingReader(ours, stock, context, readType)
        : ours;
  }

  private FileRecordReader<InternalRow> fallBack(Context context, Fallback fallback)
      throws IOException {
    HandoverReader.admit(fallback, context.filePath(), settings.mode);
    return stock.createReader(context);
  }
}
