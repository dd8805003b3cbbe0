package dev.rowsift.paimon;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.parquet.ParquetFileFormat;
import org.apache.paimon.types.RowType;

/**
 * What the Paimon on the class path offers, and whether we may read for it.
 *
 * <p>A new release can change what a read type or a context means and still link, as 2.0 did when
 * it let a ROW stand for keys of a MAP. So releases that we do not know are left to read alone.
 */
final class PaimonVersion {
  private static final String SUPPORTED = "(1\\.3|2\\.[01])([.-].*)?";
  private static final List<String> CONTEXT_METHODS =
      Arrays.asList("fileIO", "filePath", "fileSize", "selection", "readBatchSizer");

  /** Null if a repackaged jar no longer says. */
  static final String NUMBER = readNumber();

  static final boolean HAS_CASE_OPTION =
      hasMethod(FileFormatFactory.FormatContext.class, "caseSensitive");
  static final boolean HAS_BATCH_SIZER =
      hasMethod(FormatReaderFactory.Context.class, "readBatchSizer");
  static final boolean ROWS_TAKE_FILE_IO = hasMethod(ColumnarRow.class, "setFileIO");

  /** Why we may not read, or null. */
  static final String MISFIT = findMisfit();

  private PaimonVersion() {}

  private static String readNumber() {
    String resource = "/META-INF/maven/org.apache.paimon/paimon-format/pom.properties";
    try (InputStream stream = FileFormat.class.getResourceAsStream(resource)) {
      Properties properties = new Properties();
      if (stream != null) {
        properties.load(stream);
      }
      return properties.getProperty("version");
    } catch (IOException e) {
      return null;
    }
  }

  private static String findMisfit() {
    if (NUMBER != null && !NUMBER.matches(SUPPORTED)) {
      return "this is Paimon " + NUMBER + ", and rowsift reads for 1.3, 2.0 and 2.1";
    }
    for (Method method : FormatReaderFactory.Context.class.getMethods()) {
      if (!CONTEXT_METHODS.contains(method.getName())) {
        return "this Paimon asks its readers for something new: " + method.getName();
      }
    }
    try {
      ParquetFileFormat.class.getMethod(
          "createReaderFactory", RowType.class, RowType.class, List.class);
      BatchIterator.link();
      return null;
    } catch (NoSuchMethodException | LinkageError e) {
      return "this Paimon does not link: " + e;
    }
  }

  private static boolean hasMethod(Class<?> type, String name) {
    return Arrays.stream(type.getMethods()).anyMatch(method -> method.getName().equals(name));
  }
}
