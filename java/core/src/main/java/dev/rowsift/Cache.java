package dev.rowsift;

/**
 * Open pages and dictionaries, in native memory, for the readers whose options {@linkplain
 * ParquetOptions#cache name} it. Any number of files, readers and threads may share it.
 *
 * <p>It never holds more than its capacity. Once it is full, a page that is read only once does not
 * push out those that are read again and again. Readers that are open keep it alive once it is
 * closed.
 */
public final class Cache implements AutoCloseable {
  // src/jni/cache.rs knows these numbers.
  private static final int HITS = 0;
  private static final int MISSES = 1;
  private static final int BYTES = 2;

  final Handle handle;
  private final long capacity;

  /** Creates an empty cache that holds up to this many bytes. Nothing is reserved. */
  public Cache(long bytes) {
    capacity = Arguments.notNegative(bytes, "the size of the cache");
    NativeLibrary.require();
    handle = new Handle(Handle.Kind.CACHE, Native.cacheNew(bytes));
  }

  /** Returns the most bytes that it holds. */
  public long capacity() {
    handle.checkOpen();
    return capacity;
  }

  /** Returns the bytes that it holds now. */
  public long bytes() {
    return counter(BYTES);
  }

  /** Returns how many pages and dictionaries readers have taken from it. */
  public long hits() {
    return counter(HITS);
  }

  /** Returns how many pages and dictionaries its readers have had to open. */
  public long misses() {
    return counter(MISSES);
  }

  private long counter(int counter) {
    long pointer = handle.acquire();
    try {
      return Native.cacheCounter(pointer, counter);
    } finally {
      handle.release();
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
