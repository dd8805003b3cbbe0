package dev.rowsift;

/**
 * Bounds the native bytes that the readers which {@linkplain ParquetOptions#memoryBudget share} it
 * hold between them. Any number of threads may use it.
 *
 * <p>Nothing is reserved, and no reader waits for another: the one that would pass it throws {@link
 * LimitExceededException}, and gives back what it held. It still binds its readers once it is
 * closed.
 */
public final class MemoryBudget implements AutoCloseable {
  final Handle handle;
  private final long limit;

  /** Creates a budget of this many bytes, which must be positive. */
  public MemoryBudget(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("the memory budget must be positive, but is " + bytes);
    }
    NativeLibrary.require();
    limit = bytes;
    handle = new Handle(Handle.Kind.MEMORY_BUDGET, Native.budgetNew(bytes));
  }

  /** Returns the bytes that it was created with. */
  public long limit() {
    handle.checkOpen();
    return limit;
  }

  /** Returns the bytes that its readers hold: 0 once they are all closed or collected. */
  public long used() {
    Handle.freeAbandoned();
    return bytes(false);
  }

  /** Returns the most bytes that its readers have held at once. */
  public long peak() {
    return bytes(true);
  }

  private long bytes(boolean atPeak) {
    long pointer = handle.acquire();
    try {
      return Native.budgetBytes(pointer, atPeak);
    } finally {
      handle.release();
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
