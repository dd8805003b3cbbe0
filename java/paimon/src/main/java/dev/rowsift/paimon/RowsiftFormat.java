package dev.rowsift.paimon;

import java.util.Collections;
import java.util.List;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory.FormatContext;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.parquet.ParquetFileFormat;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.types.RowType;

/** Paimon's Parquet format with other readers. Writing and statistics remain Paimon's own. */
final class RowsiftFormat extends ParquetFileFormat {
  private final FormatContext context;

  private RowsiftFormat(FormatContext context) {
    super(context);
    this.context = context;
  }

  /** Returns the supertype, so that a caller is verified without loading this class. */
  static FileFormat create(FormatContext context) {
    return new RowsiftFormat(context);
  }

  @Override
  public FormatReaderFactory createReaderFactory(
      RowType dataType, RowType readType, List<Predicate> filters) {
    return around(super.createReaderFactory(dataType, readType, filters), readType, filters);
  }

  /** Overrides the method that Paimon has before 1.3. */
  public FormatReaderFactory createReaderFactory(RowType readType, List<Predicate> filters) {
    FileFormat plain = new ParquetFileFormat(context);
    Object stock = PaimonVersion.call(PaimonVersion.OLDER_FACTORY, plain, readType, filters);
    return around((FormatReaderFactory) stock, readType, filters);
  }

  private FormatReaderFactory around(
      FormatReaderFactory stock, RowType readType, List<Predicate> filters) {
    Settings settings = new Settings(context);
    Mode.latest = settings.mode;
    if (settings.mode == Mode.OFF) {
      return stock;
    }
    return new ReaderFactory(
        stock, readType, filters == null ? Collections.emptyList() : filters, settings);
  }
}
