package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import java.security.CodeSource;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.paimon.factories.FormatFactoryUtil;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;

/** Whether Paimon reads through rowsift in this JVM, and how often it has. */
public final class RowsiftPaimon {
  private static final String MODE = "rowsift.mode";
  private static final String SPARK_MODE = "spark.paimon." + MODE;

  private RowsiftPaimon() {}

  /** Prints {@link #status}, and exits with 1 unless rowsift is active. */
  public static void main(String[] arguments) {
    System.out.println(status());
    System.exit(isActive() ? 0 : 1);
  }

  /**
   * Returns a table that reads through rowsift in every JVM that it is sent to, wherever the jar
   * stands on the class path. A catalog with {@code metastore=rowsift} returns such tables.
   *
   * <p>From then on, this JVM's other Paimon tables read their Parquet files through rowsift too. A
   * table that is wrapped already, or that is not a {@link FileStoreTable}, is returned as it is.
   */
  public static Table wrap(Table table) {
    return RowsiftTable.wrap(Objects.requireNonNull(table, "table"));
  }

  /** As {@link #wrap(Table)}. */
  public static FileStoreTable wrap(FileStoreTable table) {
    return (FileStoreTable) wrap((Table) table);
  }

  /** Says whether a table with no options of its own is read by rowsift. */
  public static boolean isActive() {
    return obstacle(sessionOptions(), SPARK_MODE) == null;
  }

  /**
   * Returns one line that says whether rowsift is active, with the counters if it is and the reason
   * if it is not. It loads the native library if need be. The wording may change.
   *
   * <p>It speaks of a table with no options of its own, under the system properties and the
   * caller's Spark session. If the latest read had another mode, it says that too.
   */
  public static String status() {
    Map<String, String> options = sessionOptions();
    String line = status(options, SPARK_MODE);
    Mode latest = Mode.latest;
    String stated = options.getOrDefault(MODE, System.getProperty(MODE, Mode.ON.toString()));
    return latest == null || latest.toString().equalsIgnoreCase(stated.trim())
        ? line
        : line + "; the latest read was in mode " + latest;
  }

  /** As {@link #status()}, for this table, with its own options and its dynamic ones. */
  public static String status(Table table) {
    return status(table.options(), "the table's option " + MODE);
  }

  private static String status(Map<String, String> options, String modeName) {
    String obstacle = obstacle(options, modeName);
    if (obstacle != null) {
      return "rowsift is not active: " + obstacle.replaceAll("\\s*\\R\\s*", " ");
    }
    return String.format(
        Locale.ROOT,
        "%s, mode %s, %d native reads, fallbacks %s",
        describeActive(),
        Settings.mode(Options.fromMap(options)),
        nativeReads(),
        fallbacks());
  }

  /** Paimon copies these into the options of every table that the session reads. */
  private static Map<String, String> sessionOptions() {
    String mode = SparkSettings.get(SPARK_MODE);
    return mode == null ? Collections.emptyMap() : Collections.singletonMap(MODE, mode);
  }

  /** Returns how many times a file has been read by rowsift. */
  public static long nativeReads() {
    return Activity.nativeReads();
  }

  /** Returns how many times a file was left to Paimon, for each reason that has occurred. */
  public static Map<FallbackReason, Long> fallbacks() {
    Map<FallbackReason, Long> counts = new EnumMap<>(FallbackReason.class);
    for (FallbackReason reason : FallbackReason.values()) {
      long count = Activity.fallbacks(reason);
      if (count > 0) {
        counts.put(reason, count);
      }
    }
    return Collections.unmodifiableMap(counts);
  }

  static String describeActive() {
    return String.format(
        "rowsift is active: version %s, %s kernel, Paimon %s",
        Rowsift.version(),
        Rowsift.kernelName(),
        PaimonVersion.NUMBER == null ? "of unknown version" : PaimonVersion.NUMBER);
  }

  /** Messages call a mode among the options {@code modeName}. */
  private static String obstacle(Map<String, String> options, String modeName) {
    try {
      Object chosen =
          FormatFactoryUtil.discoverFactory(
              FileFormat.class.getClassLoader(), RowsiftFormatFactory.IDENTIFIER);
      if (!(chosen instanceof RowsiftFormatFactory)) {
        return String.format(
            "Paimon takes its Parquet format from %s; use metastore=rowsift, or put %s before it, in the same class loader",
            location(chosen.getClass()), location(RowsiftPaimon.class));
      }
      if (Settings.mode(Options.fromMap(options)) == Mode.OFF) {
        return (options.containsKey(MODE) ? modeName : "the system property " + MODE) + " is off";
      }
      String format = options.getOrDefault("file.format", RowsiftFormatFactory.IDENTIFIER);
      if (!format.equalsIgnoreCase(RowsiftFormatFactory.IDENTIFIER)) {
        return "the table's file.format is " + format + ", and rowsift reads only Parquet files";
      }
      Settings.memoryBudget();
      ReaderFactory.checkUsable();
      return null;
    } catch (Fallback | IllegalArgumentException e) {
      return e.getMessage();
    } catch (RuntimeException | LinkageError e) {
      return "Paimon cannot be loaded from this class loader: " + e;
    }
  }

  private static Object location(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null ? type.getName() : source.getLocation();
  }
}
