package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A Parquet file whose footer has been read. Any number of threads and readers may share it.
 *
 * <p>Its readers keep what they need, so it may be closed while they are in use. Opening a file or
 * a reader throws {@link CorruptDataException} for damage, {@link UnsupportedFeatureException} for
 * what rowsift does not read, and a plain {@link IOException} when the source fails.
 */
public final class ParquetFile implements AutoCloseable {
  private final Handle handle;

  /** Null for a path or an array, which the library reads itself. */
  private final ByteSource source;

  private final long size;
  private final boolean local;
  private volatile List<Field> schema;
  private volatile List<RowGroup> rowGroups;

  private ParquetFile(long pointer, ByteSource source, long size, boolean local) {
    handle = new Handle(Handle.Kind.FILE, pointer);
    this.source = source;
    this.size = size;
    this.local = local;
  }

  /**
   * Opens a file of the default file system, which is then read without calling into Java.
   *
   * @throws IllegalArgumentException for a path of any other file system
   */
  public static ParquetFile open(Path path) throws IOException {
    NativeLibrary.require();
    if (path.getFileSystem() != FileSystems.getDefault()) {
      throw new IllegalArgumentException(
          path.toUri() + " is not in the default file system; open it as a ByteSource");
    }
    byte[] name = FileNames.bytesOf(path.toAbsolutePath());
    return new ParquetFile(Native.fileOpenPath(name), null, 0, true);
  }

  /** Opens a copy of a whole file. */
  public static ParquetFile open(byte[] bytes) throws IOException {
    NativeLibrary.require();
    long pointer = Native.fileOpenBytes(Objects.requireNonNull(bytes, "bytes"));
    return new ParquetFile(pointer, null, 0, true);
  }

  /** Opens a file of the host's own file system, and reads its footer from there. */
  public static ParquetFile open(ByteSource source) throws IOException {
    return openSource(source, null);
  }

  /**
   * Opens a file whose footer the caller already holds, and reads nothing.
   *
   * @param footer the Thrift footer alone, or any tail of the file that holds it
   */
  public static ParquetFile open(ByteSource source, byte[] footer) throws IOException {
    return openSource(source, Objects.requireNonNull(footer, "footer"));
  }

  private static ParquetFile openSource(ByteSource source, byte[] footer) throws IOException {
    NativeLibrary.require();
    long size = sizeOf(source);
    boolean local = source.isLocal();
    long pointer = Native.fileOpenSource(new SourceAdapter(source), size, local, footer);
    return new ParquetFile(pointer, source, size, local);
  }

  private static long sizeOf(ByteSource source) throws IOException {
    return Arguments.notNegative(source.size(), "the size of the source");
  }

  /**
   * Returns the same file read through another source, such as one with a query's own credentials.
   * The two share the parsed footer and offset indexes, and are closed separately.
   */
  public ParquetFile withSource(ByteSource other) throws IOException {
    long otherSize = sizeOf(other);
    boolean otherLocal = other.isLocal();
    long pointer = handle.acquire();
    try {
      long shared = Native.fileWithSource(pointer, new SourceAdapter(other), otherSize, otherLocal);
      return new ParquetFile(shared, other, otherSize, otherLocal);
    } finally {
      handle.release();
    }
  }

  /**
   * Returns the same file under a name by which a {@link Cache} finds its pages again after it has
   * been reopened. The two are closed separately.
   *
   * <p>The name must change whenever the file's bytes do, as a path with an ETag or a version does.
   * The file's size and footer, and for a path its modification time, are checked as well.
   *
   * @throws LimitExceededException for more than 16 KiB
   */
  public ParquetFile withIdentity(byte[] identity) {
    Objects.requireNonNull(identity, "identity");
    long pointer = handle.acquire();
    try {
      return new ParquetFile(Native.fileWithIdentity(pointer, identity), source, size, local);
    } finally {
      handle.release();
    }
  }

  /** Returns the number of rows. */
  public long rows() {
    long pointer = handle.acquire();
    try {
      return Native.fileRows(pointer);
    } finally {
      handle.release();
    }
  }

  /** Returns the row groups, in the order of their rows. */
  public List<RowGroup> rowGroups() {
    long pointer = handle.acquire();
    try {
      if (rowGroups == null) {
        rowGroups = rowGroups(Native.fileRowGroups(pointer));
      }
      return rowGroups;
    } finally {
      handle.release();
    }
  }

  private static List<RowGroup> rowGroups(long[] numbers) {
    List<RowGroup> groups = new ArrayList<>(numbers.length / 4);
    for (int i = 0; i < numbers.length; i += 4) {
      groups.add(new RowGroup(numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]));
    }
    return Collections.unmodifiableList(groups);
  }

  /** Returns the top-level fields, as a reader with the default options would return them. */
  public List<Field> schema() throws IOException {
    long pointer = handle.acquire();
    try {
      if (schema == null) {
        schema = FieldList.decode(ByteBuffer.wrap(Native.fileSchema(pointer)));
      }
      return schema;
    } finally {
      handle.release();
    }
  }

  /** Returns a value of the footer's key-value metadata. */
  public Optional<byte[]> metadata(String key) {
    byte[] utf8 = key.getBytes(StandardCharsets.UTF_8);
    long pointer = handle.acquire();
    try {
      return Optional.ofNullable(Native.fileMetadata(pointer, utf8));
    } finally {
      handle.release();
    }
  }

  /**
   * Opens a reader of the rows in {@code include} that are not in {@code exclude}. It reads nothing
   * yet, and the selections may be closed at once.
   *
   * @param include null for every row
   * @param exclude null for none
   * @throws IllegalArgumentException for a position past the file's end, or an unknown column
   */
  public ParquetReader reader(Selection include, Selection exclude, ParquetOptions options)
      throws IOException {
    return reader(include, exclude, null, options);
  }

  private ParquetReader reader(
      Selection include, Selection exclude, long[] positions, ParquetOptions options)
      throws IOException {
    byte[] encoded = options.encode();
    SourceAdapter adapter = newAdapter();
    try (Borrowed borrowed = new Borrowed()) {
      long reader =
          Native.readerOpen(
              borrowed.add(handle),
              adapter,
              size,
              local,
              borrowed.add(include),
              borrowed.add(exclude),
              positions,
              encoded,
              borrowed.add(options.budgetHandle()),
              borrowed.add(options.cacheHandle()));
      return new ParquetReader(reader, adapter);
    }
  }

  /**
   * Opens a reader of the rows at {@code positions}, in that order. They may repeat, and are
   * copied.
   *
   * @throws IllegalArgumentException for a position past the file's end, or an unknown column
   */
  public ParquetReader take(long[] positions, ParquetOptions options) throws IOException {
    return reader(null, null, Objects.requireNonNull(positions, "positions"), options);
  }

  /**
   * Returns the rows in {@code include} that are not in {@code exclude}, and for which the filter
   * is true. It works on the caller's thread, under the options that say how a file is read: the
   * split, the cache, memory, fetching, checksums and the offset index.
   *
   * @param include null for every row
   * @param exclude null for none
   * @throws IllegalArgumentException for an unknown column, one under a list or a map, or a literal
   *     of the wrong kind for its column
   */
  public Selection select(
      Filter filter,
      Selection include,
      Selection exclude,
      ParquetOptions options,
      Precision precision)
      throws IOException {
    byte[] encoded = options.encode();
    try (Borrowed borrowed = new Borrowed()) {
      return new Selection(
          Native.fileSelect(
              borrowed.add(handle),
              newAdapter(),
              size,
              local,
              borrowed.add(include),
              borrowed.add(exclude),
              filter.encode(),
              encoded,
              borrowed.add(options.budgetHandle()),
              borrowed.add(options.cacheHandle()),
              precision.ordinal()));
    }
  }

  private SourceAdapter newAdapter() {
    return source == null ? null : new SourceAdapter(source);
  }

  @Override
  public void close() {
    handle.close();
  }
}
