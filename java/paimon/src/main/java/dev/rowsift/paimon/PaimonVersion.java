package dev.rowsift.paimon;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.format.parquet.ParquetFileFormat;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * What the Paimon on the class path offers, and whether we may read for it.
 *
 * <p>A new release can change what a read type or a context means and still link, as 2.0 did when
 * it let a ROW stand for keys of a MAP. So releases that we do not know are left to read alone.
 */
final class PaimonVersion {
  private static final String SUPPORTED = "(1\\.[0-4]|2\\.[01])([.-].*)?";
  private static final List<String> CONTEXT_METHODS =
      Arrays.asList("fileIO", "filePath", "fileSize", "selection", "readBatchSizer");

  /** Null if a repackaged jar no longer says. */
  static final String NUMBER = readNumber();

  static final boolean HAS_CASE_OPTION =
      hasMethod(FileFormatFactory.FormatContext.class, "caseSensitive");
  static final boolean HAS_BATCH_SIZER = hasMethod(Context.class, "readBatchSizer");
  static final boolean ROWS_TAKE_FILE_IO = hasMethod(ColumnarRow.class, "setFileIO");

  /** Before 1.2, its reader refuses INT96 for a precision of 6 or less. */
  static final boolean ROUNDS_INT96 = NUMBER == null || !NUMBER.matches("1\\.[01]([.-].*)?");

  /** The {@code createReaderFactory} of releases before 1.3, which takes no data type, or null. */
  static final Method OLDER_FACTORY =
      method(FileFormat.class, "createReaderFactory", RowType.class, List.class);

  /** The method that 1.0 has in place of {@code Context.selection}, or null. */
  private static final Method FILE_INDEX =
      hasMethod(Context.class, "selection") ? null : method(Context.class, "fileIndex");

  /** Why we may not read, or null. */
  static final String MISFIT = findMisfit();

  private PaimonVersion() {}

  /** Returns the positions that a read is to return, or null for all. */
  static RoaringBitmap32 selection(Context context) {
    if (FILE_INDEX == null) {
      return context.selection();
    }
    Object result = call(FILE_INDEX, context);
    return result instanceof BitmapIndexResult ? ((BitmapIndexResult) result).get() : null;
  }

  /** Calls one of the methods above, none of which declares an exception. */
  static Object call(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw e.getCause() instanceof RuntimeException
          ? (RuntimeException) e.getCause()
          : new IllegalStateException(e);
    }
  }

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
      return "this is Paimon " + NUMBER + ", and rowsift reads for 1.0 to 1.4, 2.0 and 2.1";
    }
    for (Method method : Context.class.getMethods()) {
      if (!CONTEXT_METHODS.contains(method.getName()) && !method.equals(FILE_INDEX)) {
        return "this Paimon asks its readers for something new: " + method.getName();
      }
    }
    try {
      if (OLDER_FACTORY == null) {
        ParquetFileFormat.class.getMethod(
            "createReaderFactory", RowType.class, RowType.class, List.class);
      }
      BatchIterator.link();
      return null;
    } catch (NoSuchMethodException | LinkageError e) {
      return "this Paimon does not link: " + e;
    }
  }

  private static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  private static boolean hasMethod(Class<?> type, String name) {
    return Arrays.stream(type.getMethods()).anyMatch(method -> method.getName().equals(name));
  }
}
