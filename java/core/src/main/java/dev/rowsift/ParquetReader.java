package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;

/**
 * The selected rows of a {@link ParquetFile}, in ascending order.
 *
 * <p>An {@link IllegalArgumentException} leaves the reader as it was. Any other failure repeats on
 * its later calls, and touches no other reader.
 */
public final class ParquetReader implements AutoCloseable {
  private final Handle handle;
  private final SourceAdapter source;
  private final List<Field> schema;

  /** The arrays of the batch that was closed last. */
  private final AtomicReference<BatchStorage> spare = new AtomicReference<>();

  ParquetReader(long pointer, SourceAdapter source) {
    handle = new Handle(Handle.Kind.PARQUET_READER, pointer);
    this.source = source;
    try {
      schema = Field.decode(ByteBuffer.wrap(Native.readerSchema(handle.acquireExclusive())));
    } finally {
      handle.release();
    }
  }

  /** Returns the fields of each batch: the projection, then the position column if there is one. */
  public List<Field> schema() {
    handle.checkOpen();
    return schema;
  }

  /**
   * Returns the next rows, or null at the end. A batch may be short anywhere, but is never empty.
   * Close each before asking for the next, and the reader allocates no more arrays.
   */
  public Batch next() throws IOException {
    long pointer = handle.acquireExclusive();
    try {
      BatchStorage storage = spare.getAndSet(null);
      if (storage == null) {
        storage = new BatchStorage(schema);
      }
      int rows = Native.readerDecode(pointer, source, storage.shape);
      if (rows == 0) {
        return null;
      }
      // Whatever can run out of heap comes before the copy, which marks the rows as delivered.
      Batch batch = new Batch(rows, schema, storage.prepare(schema), storage, spare);
      Native.readerCopy(pointer, storage.arrays);
      return batch;
    } finally {
      handle.release();
    }
  }

  /** Passes {@code rows} selected rows, and returns how many: fewer only at the end. */
  public long skip(long rows) throws IOException {
    Arguments.notNegative(rows, "the number of rows");
    long pointer = handle.acquireExclusive();
    try {
      return Native.readerSkip(pointer, source, rows);
    } finally {
      handle.release();
    }
  }

  /** Changes the most rows in a batch, from the next one on. */
  public void setBatchSize(int rows) {
    Arguments.positive(rows, "the batch size");
    long pointer = handle.acquireExclusive();
    try {
      Native.readerSetBatchSize(pointer, rows);
    } finally {
      handle.release();
    }
  }

  /** Returns a measure of the work done so far. */
  public long counter(Counter counter) {
    long pointer = handle.acquireExclusive();
    try {
      return Native.readerCounter(pointer, counter.ordinal());
    } finally {
      handle.release();
    }
  }

  /** Returns what a counter will be once every row is read. It reads only offset indexes. */
  public long estimate(Counter counter) throws IOException {
    long pointer = handle.acquireExclusive();
    try {
      return Native.readerEstimate(pointer, source, counter.ordinal());
    } finally {
      handle.release();
    }
  }

  /**
   * Hands the remaining rows, with no copy, to a consumer of the Arrow C Stream Interface, and
   * closes this reader. For Arrow Java:
   *
   * <pre>{@code
   * reader.exportStream(address -> Data.importArrayStream(allocator, ArrowArrayStream.wrap(address)))
   * }</pre>
   *
   * @param importer takes the address of an {@code ArrowArrayStream}, which is valid only until it
   *     returns, and moves the stream out. A stream that it leaves there is released.
   * @return what {@code importer} returns
   */
  public <T> T exportStream(LongFunction<T> importer) throws IOException {
    Objects.requireNonNull(importer, "importer");
    long pointer = handle.acquireExclusive();
    try {
      close();
      return importer.apply(Native.readerExport(pointer, source));
    } finally {
      handle.release();
    }
  }

  /** Stops any decoding threads and frees the native memory. Batches stay readable. */
  @Override
  public void close() {
    handle.close();
    spare.set(null);
  }
}
