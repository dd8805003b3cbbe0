package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;

/**
 * Rows of a {@link ParquetFile}: those of a selection in ascending order, or of a take in the
 * caller's.
 *
 * <p>An {@link IllegalArgumentException} leaves the reader as it was. Any other failure, an {@link
 * Error} included, repeats on its later calls. Other readers go on for as long as their sources do.
 */
public final class ParquetReader implements AutoCloseable {
  private final Handle handle;
  private final SourceAdapter source;
  private final FieldList schema;

  /** The arrays of the batch that was closed last. */
  private final AtomicReference<BatchStorage> spare = new AtomicReference<>();

  /** The latest dictionary of each field, parents first. Null once the reader is closed. */
  private volatile BinaryColumn[] dictionaries;

  /** It can strike between any two steps, such as after rows have left the library. */
  private volatile Error error;

  ParquetReader(long pointer, SourceAdapter source) {
    handle = new Handle(Handle.Kind.PARQUET_READER, pointer);
    this.source = source;
    long acquired = handle.acquireExclusive();
    try {
      schema = FieldList.decode(ByteBuffer.wrap(Native.readerSchema(acquired)));
      dictionaries = new BinaryColumn[BatchStorage.count(schema)];
    } catch (RuntimeException | Error e) {
      handle.close();
      throw e;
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
    checkNoError();
    try {
      return nextBatch();
    } catch (Error e) {
      error = e;
      throw e;
    }
  }

  private Batch nextBatch() throws IOException {
    // Before the handle, which closes first.
    BinaryColumn[] known = dictionaries;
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
      Batch batch = new Batch(rows, schema, storage.prepare(schema, known), storage, spare);
      Native.readerCopy(pointer, storage.arrays);
      return batch;
    } finally {
      handle.release();
    }
  }

  /** Passes {@code rows} selected rows, and returns how many: fewer only at the end. */
  public long skip(long rows) throws IOException {
    Arguments.notNegative(rows, "the number of rows");
    checkNoError();
    try {
      long pointer = handle.acquireExclusive();
      try {
        return Native.readerSkip(pointer, source, rows);
      } finally {
        handle.release();
      }
    } catch (Error e) {
      error = e;
      throw e;
    }
  }

  /** Changes the most rows in a batch, from the next one on. */
  public void setBatchSize(int rows) {
    Arguments.positive(rows, "the batch size");
    checkNoError();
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
    checkNoError();
    try {
      long pointer = handle.acquireExclusive();
      try {
        return Native.readerEstimate(pointer, source, counter.ordinal());
      } finally {
        handle.release();
      }
    } catch (Error e) {
      error = e;
      throw e;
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
      if (error != null) {
        throw error;
      }
      if (source != null) {
        source.exported = true;
      }
      return importer.apply(Native.readerExport(pointer, source));
    } finally {
      handle.release();
    }
  }

  private void checkNoError() {
    if (error != null) {
      handle.checkOpen();
      throw error;
    }
  }

  /**
   * Frees the native memory, after waiting for any decoding threads to finish the pages that they
   * are on. Batches stay readable.
   */
  @Override
  public void close() {
    handle.close();
    spare.set(null);
    dictionaries = null;
  }
}
