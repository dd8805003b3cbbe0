package dev.rowsift;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

/**
 * What a {@link ParquetReader} returns, and the bounds it works within.
 *
 * <p>Setters change this object and return it. A reader copies its options when it opens.
 */
public final class ParquetOptions {
  // src/jni/options.rs knows these numbers.
  private static final int COLUMN = 0;
  private static final int FIELD_ID = 1;
  private static final int NO_COLUMNS = 2;
  private static final int BATCH_SIZE = 3;
  private static final int POSITION_COLUMN = 4;
  private static final int LIMIT = 5;
  private static final int SPLIT = 6;
  private static final int INT96 = 7;
  private static final int STRINGS_AS_BINARY = 8;
  private static final int VERIFY_CHECKSUMS = 9;
  private static final int READ_AHEAD = 10;
  private static final int MERGE_GAP = 11;
  private static final int MEMORY_LIMIT = 12;
  private static final int THREADS = 13;
  private static final int IGNORE_OFFSET_INDEX = 14;
  private static final int DICTIONARIES = 15;
  private static final int STRING_VIEWS = 16;
  private static final int RESTORE_TYPES = 17;
  private static final int SETTINGS = 18;

  /** The latest value of each setting, encoded. Null leaves it to the library's default. */
  private final byte[][] settings = new byte[SETTINGS][];

  /** Each column and field id, encoded. Adding one again changes nothing. */
  private final Set<ByteBuffer> projection = new LinkedHashSet<>();

  private MemoryBudget budget;
  private Cache cache;

  /** Creates options for every column, with every default. */
  public ParquetOptions() {}

  /**
   * Adds a field to the projection, by the names that lead to it.
   *
   * <p>Fields come back in the order in which they were first added, at every level. The step under
   * a list is {@code element}, and those under a map are {@code key} and {@code value}. A map keeps
   * both.
   */
  public ParquetOptions column(String... path) {
    projection.add(ByteBuffer.wrap(withNames(COLUMN, path)));
    return this;
  }

  /** Adds the field with this id, at any depth, to the projection. */
  public ParquetOptions fieldId(int id) {
    projection.add(ByteBuffer.wrap(entry(FIELD_ID, id, 0).array()));
    return this;
  }

  /** Empties the projection, for a caller that wants only counts or positions. */
  public ParquetOptions noColumns() {
    projection.clear();
    return set(NO_COLUMNS, 0);
  }

  /** Sets the most rows in a batch. The default is 8,192. */
  public ParquetOptions batchSize(int rows) {
    return set(BATCH_SIZE, Arguments.positive(rows, "the batch size"));
  }

  /** Adds a last column of this name, a {@link LongColumn} of each row's position in the file. */
  public ParquetOptions positionColumn(String name) {
    settings[POSITION_COLUMN] = withNames(POSITION_COLUMN, name);
    return this;
  }

  /** Stops after this many rows, counted after exclusion. Skipped rows count. */
  public ParquetOptions limit(long rows) {
    return set(LIMIT, Arguments.notNegative(rows, "the limit"));
  }

  /** Reads only the row groups whose midpoint lies in this range of the file's bytes. */
  public ParquetOptions split(long offset, long length) {
    Arguments.notNegative(length, "the length of the split");
    Arguments.notNegative(offset, "the offset of the split");
    settings[SPLIT] = entry(SPLIT, offset, Long.BYTES).putLong(length).array();
    return this;
  }

  /** Sets how INT96 timestamps are returned. The default is nanoseconds. */
  public ParquetOptions int96(Int96 unit) {
    return set(INT96, unit.ordinal());
  }

  /** Returns strings as binaries, without checking that they are UTF-8. */
  public ParquetOptions stringsAsBinary(boolean enabled) {
    return set(STRINGS_AS_BINARY, enabled ? 1 : 0);
  }

  /**
   * Returns every STRING and BINARY, at any depth, as a {@link DictionaryColumn}. A stored
   * dictionary is then copied to the heap once, and not for each row that names an entry.
   */
  public ParquetOptions dictionaries(boolean enabled) {
    return set(DICTIONARIES, enabled ? 1 : 0);
  }

  /**
   * Gives every string and binary of an {@linkplain ParquetReader#exportStream Arrow stream} as
   * views. A {@link Batch} is the same either way.
   */
  public ParquetOptions stringViews(boolean enabled) {
    return set(STRING_VIEWS, enabled ? 1 : 0);
  }

  /**
   * Returns the types that the file's writer had. {@code ARROW:schema} gives durations, zones, the
   * sizes of lists, dictionaries and extension types, and for an Arrow stream large types and views
   * too. UUID and JSON get their extension types, and ENUM is a STRING. A decimal of over 76 digits
   * then throws {@link UnsupportedFeatureException}.
   */
  public ParquetOptions restoreTypes(boolean enabled) {
    return set(RESTORE_TYPES, enabled ? 1 : 0);
  }

  /** Takes open pages from this cache, and leaves there those that are opened. */
  public ParquetOptions cache(Cache shared) {
    cache = Objects.requireNonNull(shared, "cache");
    return this;
  }

  /** Returns null if there is no cache. */
  Handle cacheHandle() {
    return cache == null ? null : cache.handle;
  }

  /** Checks the CRC of each page that is decoded and has one. */
  public ParquetOptions verifyChecksums(boolean enabled) {
    return set(VERIFY_CHECKSUMS, enabled ? 1 : 0);
  }

  /**
   * Finds pages by their headers alone, as if the file had no offset index. An index that disagrees
   * with the pages that are read is dropped anyway, so this is for one that is wrong only about
   * pages that a read passes over.
   */
  public ParquetOptions ignoreOffsetIndex(boolean enabled) {
    return set(IGNORE_OFFSET_INDEX, enabled ? 1 : 0);
  }

  /**
   * Sets the most bytes that are fetched before they are needed, merged gaps included. The default
   * is 64 MiB for a {@link ByteSource} (at most an eighth of the memory limit), and less for a
   * {@linkplain ByteSource#isLocal local} one, a path or an array.
   */
  public ParquetOptions readAhead(long bytes) {
    return set(READ_AHEAD, Arguments.notNegative(bytes, "the read-ahead"));
  }

  /**
   * Sets the most unwanted bytes that are read to join two requests into one. The default is 1 MiB
   * for a {@link ByteSource}, and 0 for a local one, a path or an array.
   */
  public ParquetOptions mergeGap(long bytes) {
    return set(MERGE_GAP, Arguments.notNegative(bytes, "the merge gap"));
  }

  /**
   * Sets the most native bytes that the reader holds in pages and unfinished batches. The default
   * is 2 GiB. Batches end early to stay inside it, and a read that cannot fit fails.
   */
  public ParquetOptions memoryLimit(long bytes) {
    return set(MEMORY_LIMIT, Arguments.notNegative(bytes, "the memory limit"));
  }

  /** Also counts what the memory limit counts against a budget that other readers share. */
  public ParquetOptions memoryBudget(MemoryBudget shared) {
    budget = Objects.requireNonNull(shared, "budget");
    return this;
  }

  /** Returns null if there is no budget. */
  Handle budgetHandle() {
    return budget == null ? null : budget.handle;
  }

  /**
   * Sets the threads that decode, the caller's included. The default of 1 starts none. The others
   * are native threads that never run Java code, and they end with the reader.
   */
  public ParquetOptions threads(int threads) {
    return set(THREADS, Arguments.positive(threads, "the number of threads"));
  }

  private ParquetOptions set(int setting, long number) {
    settings[setting] = entry(setting, number, 0).array();
    return this;
  }

  /** A setting and a number, with room for {@code more} bytes of arguments. */
  private static ByteBuffer entry(int setting, long number, int more) {
    return ByteBuffer.allocate(Math.addExact(1 + Long.BYTES, more))
        .put((byte) setting)
        .putLong(number);
  }

  private static byte[] withNames(int setting, String... names) {
    byte[][] encoded = new byte[names.length][];
    long bytes = 0;
    for (int i = 0; i < names.length; i++) {
      encoded[i] = names[i].getBytes(StandardCharsets.UTF_8);
      bytes += Long.BYTES + (long) encoded[i].length;
    }
    ByteBuffer entry = entry(setting, names.length, Math.toIntExact(bytes));
    for (byte[] name : encoded) {
      entry.putLong(name.length).put(name);
    }
    return entry.array();
  }

  /** The projection is last, since {@link #noColumns} has dropped what came before it. */
  byte[] encode() {
    BitmapOutput out = new BitmapOutput();
    for (byte[] setting : settings) {
      if (setting != null) {
        out.write(setting);
      }
    }
    for (ByteBuffer entry : projection) {
      out.write(entry.array());
    }
    return Arrays.copyOf(out.array(), out.size());
  }
}
