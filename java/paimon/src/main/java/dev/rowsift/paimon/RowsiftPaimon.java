package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import java.security.CodeSource;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.apache.paimon.factories.FormatFactoryUtil;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.options.Options;

/** Whether Paimon reads through rowsift in this JVM, and how often it has. */
public final class RowsiftPaimon {
  private RowsiftPaimon() {}

  /** Prints {@link #status}, and exits with 1 unless rowsift is active. */
  public static void main(String[] arguments) {
    System.out.println(status());
    System.exit(isActive() ? 0 : 1);
  }

  /** Says whether a table with no options of its own is read by rowsift. */
  public static boolean isActive() {
    return obstacle() == null;
  }

  /**
   * Returns one line that says whether rowsift is active, with the counters if it is and the reason
   * if it is not. It loads the native library if need be. The wording may change.
   */
  public static String status() {
    String obstacle = obstacle();
    if (obstacle != null) {
      return "rowsift is not active: " + obstacle.replaceAll("\\s*\\R\\s*", " ");
    }
    return String.format(
        Locale.ROOT,
        "%s, mode %s, %d native reads, fallbacks %s",
        describeActive(),
        Settings.mode(new Options()),
        nativeReads(),
        fallbacks());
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

  private static String obstacle() {
    try {
      Object chosen =
          FormatFactoryUtil.discoverFactory(
              FileFormat.class.getClassLoader(), RowsiftFormatFactory.IDENTIFIER);
      if (!(chosen instanceof RowsiftFormatFactory)) {
        return String.format(
            "Paimon takes its Parquet format from %s; put %s before it, in the same class loader",
            location(chosen.getClass()), location(RowsiftPaimon.class));
      }
      if (Settings.mode(new Options()) == Mode.OFF) {
        return "the system property rowsift.mode is off";
      }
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
