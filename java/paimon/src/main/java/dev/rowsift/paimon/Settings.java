package dev.rowsift.paimon;

import java.util.function.Function;
import org.apache.paimon.format.FileFormatFactory.FormatContext;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;

/** How one table is read. A table option overrides the system property of the same name. */
final class Settings {
  private static final int MAX_THREADS = 256;
  private static final long DEFAULT_MEMORY_LIMIT = 2L << 30;

  final Mode mode;
  final int threads;
  final long memoryLimit;
  final int batchSize;
  final boolean caseSensitive;
  final boolean verifyChecksums;

  /** Throws {@link IllegalArgumentException} for a value that an option cannot take. */
  Settings(FormatContext context) {
    Options options = context.options();
    mode = mode(options);
    threads = get(options, "rowsift.threads", 1, "1 to " + MAX_THREADS, Settings::parseThreads);
    memoryLimit =
        get(
            options,
            "rowsift.memory-limit",
            DEFAULT_MEMORY_LIMIT,
            "a size such as 512 mb",
            Settings::parseSize);
    batchSize = context.readBatchSize();
    caseSensitive = !PaimonVersion.HAS_CASE_OPTION || context.caseSensitive();
    verifyChecksums = Boolean.parseBoolean(options.get("parquet.page.verify-checksum.enabled"));
  }

  static Mode mode(Options options) {
    return get(options, "rowsift.mode", Mode.ON, "off, on, required or verify", Mode::parse);
  }

  private static <T> T get(
      Options options, String key, T unset, String expected, Function<String, T> parser) {
    String text = options.containsKey(key) ? options.get(key) : System.getProperty(key);
    try {
      return text == null ? unset : parser.apply(text.trim());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + " must be " + expected + ", not '" + text + "'", e);
    }
  }

  private static int parseThreads(String text) {
    return (int) fromOneTo(MAX_THREADS, Long.parseLong(text));
  }

  private static long parseSize(String text) {
    return fromOneTo(Long.MAX_VALUE, MemorySize.parseBytes(text));
  }

  private static long fromOneTo(long most, long value) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(value + " is out of range");
    }
    return value;
  }
}
