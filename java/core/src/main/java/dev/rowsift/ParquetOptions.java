package dev.rowsift;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * What a {@link ParquetReader} returns, and the bounds it works within.
 *
 * <p>Setters change this object and return it. A reader copies its options when it opens.
 */
public final class ParquetOptions {
  /** src/jni/options.rs knows these by ordinal. */
  private enum Setting {
    COLUMN,
    FIELD_ID,
    NO_COLUMNS,
    BATCH_SIZE,
    POSITION_COLUMN,
    LIMIT,
    SPLIT,
    INT96,
    STRINGS_AS_BINARY,
    VERIFY_CHECKSUMS,
    READ_AHEAD,
    MERGE_GAP,
    MEMORY_LIMIT,
    THREADS
  }

  /** Each call so far, for the library to replay: its setting, a number, and any more arguments. */
  private final BitmapOutput calls = new BitmapOutput();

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
    return setNames(Setting.COLUMN, path);
  }

  /** Adds the field with this id, at any depth, to the projection. */
  public ParquetOptions fieldId(int id) {
    return set(Setting.FIELD_ID, id);
  }

  /** Empties the projection, for a caller that wants only counts or positions. */
  public ParquetOptions noColumns() {
    return set(Setting.NO_COLUMNS, 0);
  }

  /** Sets the most rows in a batch. The default is 8,192. */
  public ParquetOptions batchSize(int rows) {
    return set(Setting.BATCH_SIZE, Arguments.positive(rows, "the batch size"));
  }

  /** Adds a last column of this name, a {@link LongColumn} of each row's position in the file. */
  public ParquetOptions positionColumn(String name) {
    return setNames(Setting.POSITION_COLUMN, name);
  }

  /** Stops after this many rows, counted after exclusion. Skipped rows count. */
  public ParquetOptions limit(long rows) {
    return set(Setting.LIMIT, Arguments.notNegative(rows, "the limit"));
  }

  /** Reads only the row groups whose midpoint lies in this range of the file's bytes. */
  public ParquetOptions split(long offset, long length) {
    Arguments.notNegative(length, "the length of the split");
    set(Setting.SPLIT, Arguments.notNegative(offset, "the offset of the split"));
    calls.writeLong(length);
    return this;
  }

  /** Sets how INT96 timestamps are returned. The default is nanoseconds. */
  public ParquetOptions int96(Int96 unit) {
    return set(Setting.INT96, unit.ordinal());
  }

  /** Returns strings as binaries, without checking that they are UTF-8. */
  public ParquetOptions stringsAsBinary(boolean enabled) {
    return set(Setting.STRINGS_AS_BINARY, enabled ? 1 : 0);
  }

  /** Checks the CRC of each page that is decoded and has one. */
  public ParquetOptions verifyChecksums(boolean enabled) {
    return set(Setting.VERIFY_CHECKSUMS, enabled ? 1 : 0);
  }

  /**
   * Sets the most bytes that are fetched before they are needed, merged gaps included. The default
   * is 64 MiB for a {@link ByteSource} (at most an eighth of the memory limit), and less for a path
   * or an array.
   */
  public ParquetOptions readAhead(long bytes) {
    return set(Setting.READ_AHEAD, Arguments.notNegative(bytes, "the read-ahead"));
  }

  /**
   * Sets the most unwanted bytes that are read to join two requests into one. The default is 1 MiB
   * for a {@link ByteSource}, and 0 for a path or an array.
   */
  public ParquetOptions mergeGap(long bytes) {
    return set(Setting.MERGE_GAP, Arguments.notNegative(bytes, "the merge gap"));
  }

  /**
   * Sets the most native bytes that the reader holds in pages and unfinished batches. The default
   * is 2 GiB. Batches end early to stay inside it, and a read that cannot fit fails.
   */
  public ParquetOptions memoryLimit(long bytes) {
    return set(Setting.MEMORY_LIMIT, Arguments.notNegative(bytes, "the memory limit"));
  }

  /**
   * Sets the threads that decode, the caller's included. The default of 1 starts none. The others
   * are native threads that never run Java code, and they end with the reader.
   */
  public ParquetOptions threads(int threads) {
    return set(Setting.THREADS, Arguments.positive(threads, "the number of threads"));
  }

  private ParquetOptions set(Setting setting, long number) {
    calls.writeByte(setting.ordinal());
    calls.writeLong(number);
    return this;
  }

  private ParquetOptions setNames(Setting setting, String... names) {
    // First, so that a null name leaves nothing half written.
    byte[][] encoded = new byte[names.length][];
    Arrays.setAll(encoded, i -> names[i].getBytes(StandardCharsets.UTF_8));
    set(setting, encoded.length);
    for (byte[] name : encoded) {
      calls.writeLong(name.length);
      calls.write(name);
    }
    return this;
  }

  byte[] encode() {
    return Arrays.copyOf(calls.array(), calls.size());
  }
}
