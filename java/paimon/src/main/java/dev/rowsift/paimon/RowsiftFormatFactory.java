package dev.rowsift.paimon;

import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.parquet.ParquetFileFormatFactory;

/**
 * The {@code parquet} format that Paimon finds as a service, and takes if it finds it first.
 *
 * <p>Paimon constructs every format's factory together, so constructing this one does nothing that
 * could fail.
 */
public final class RowsiftFormatFactory implements FileFormatFactory {
  static final String IDENTIFIER = "parquet";

  /** For {@link java.util.ServiceLoader}. */
  public RowsiftFormatFactory() {}

  @Override
  public String identifier() {
    return IDENTIFIER;
  }

  @Override
  public FileFormat create(FormatContext context) {
    try {
      return RowsiftFormat.create(context);
    } catch (LinkageError e) {
      Activity.fellBack(new Fallback(FallbackReason.PAIMON_VERSION, e), "any file");
      return new ParquetFileFormatFactory().create(context);
    }
  }
}
