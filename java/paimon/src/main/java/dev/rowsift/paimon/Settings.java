package dev.rowsift.paimon;

import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.paimon.format.FileFormatFactory.FormatContext;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.options.OptionsUtils;

/** How one table is read. A table option overrides the system property of the same name. */
final class Settings {
  /** Which reads of a wrapped table have their filters evaluated by the files' readers. */
  enum PushFilters {
    NEVER,
    /** Those that test their rows in any case, and so emit the same ones. */
    EXECUTED,
    ALWAYS
  }

  private static final String FILTERING = "rowsift.internal.filtering";

  private static final int MAX_THREADS = 256;
  private static final long DEFAULT_MEMORY_LIMIT = 2L << 30;
  private static final String FLINK_SPLIT =
      "org/apache/flink/api/connector/source/SourceSplit.class";

  final Mode mode;
  final int threads;
  final long memoryLimit;
  final long memoryBudget;
  final long cacheSize;

  /** Whether a reader returns only rows that may pass its predicates. See {@link Pushdown}. */
  final boolean filtering;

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
    cacheSize =
        get(options, "rowsift.cache-size", 0L, "0 or a size such as 1 gb", MemorySize::parseBytes);
    filtering = options.containsKey(FILTERING) && Mark.VALUE.equals(options.get(FILTERING));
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

  static PushFilters pushFilters(Options options) {
    return get(
        options,
        "rowsift.push-filters",
        PushFilters.EXECUTED,
        "never, executed or always",
        text -> PushFilters.valueOf(text.toUpperCase(Locale.ROOT)));
  }

  static void markFiltering(Map<String, String> options) {
    options.put(FILTERING, Mark.VALUE);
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

  /** A value that no table's own options can have. */
  private static final class Mark {
    static final String VALUE = UUID.randomUUID().toString();
  }
}
