package dev.rowsift.paimon;

import java.util.function.Function;
import org.apache.paimon.format.FileFormatFactory.FormatContext;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.options.OptionsUtils;

/** How one table is read. A table option overrides the system property of the same name. */
final class Settings {
  private static final int MAX_THREADS = 256;
  private static final long DEFAULT_MEMORY_LIMIT = 2L << 30;
  private static final String FLINK_SPLIT =
      "org/apache/flink/api/connector/source/SourceSplit.class";

  final Mode mode;
  final int threads;
  final long memoryLimit;
  final long memoryBudget;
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
    memoryBudget = memoryBudget();
    batchSize = context.readBatchSize();
    caseSensitive = !PaimonVersion.HAS_CASE_OPTION || context.caseSensitive();
    verifyChecksums = Boolean.parseBoolean(options.get("parquet.page.verify-checksum.enabled"));
  }

  static Mode mode(Options options) {
    return get(options, "rowsift.mode", Mode.ON, "off, on, required or verify", Mode::parse);
  }

  static boolean directRoute(Options options) {
    return get(options, "rowsift.direct-route", true, "true or false", Settings::parseBoolean);
  }

  /** Flink writes splits into its checkpoints, which must restore without our jar. */
  static boolean portableSplits(Options options) {
    ClassLoader job = Thread.currentThread().getContextClassLoader();
    boolean flink =
        Settings.class.getResource("/" + FLINK_SPLIT) != null
            || job != null && job.getResource(FLINK_SPLIT) != null;
    return get(options, "rowsift.portable-splits", flink, "true or false", Settings::parseBoolean);
  }

  private static boolean parseBoolean(String text) {
    return OptionsUtils.convertValue(text, Boolean.class);
  }

  /**
   * It belongs to no table. Paimon's readers hold their pages on the heap, so by default ours may
   * hold as much, and no less than one of them may alone.
   */
  static long memoryBudget() {
    long unset = Math.max(Runtime.getRuntime().maxMemory(), DEFAULT_MEMORY_LIMIT);
    return get(
        new Options(), "rowsift.memory-budget", unset, "a size such as 4 gb", Settings::parseSize);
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
