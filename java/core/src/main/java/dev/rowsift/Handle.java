package dev.rowsift;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Owns one native object, and frees it exactly once, never under a call.
 *
 * <p>The state is a closed bit and a count of calls in progress. Whoever leaves it closed and
 * unused frees the object, so closing never waits for a call. A call ends by writing to the state,
 * so a handle is never collected under one. Collected handles are freed by whoever makes the next
 * handle: a cleaner thread would pin the class loader.
 */
final class Handle {
  /** What a handle points to. */
  enum Kind {
    SELECTION("selection"),
    SELECTION_READER("selection reader"),
    FILE("Parquet file"),
    PARQUET_READER("Parquet reader"),
    MEMORY_BUDGET("memory budget"),
    CACHE("cache");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }
  }

  /** What outlives an abandoned handle. */
  private static final class Cell extends PhantomReference<Handle> {
    private final Kind kind;
    private final long pointer;

    Cell(Handle handle, Kind kind, long pointer) {
      super(handle, ABANDONED);
      this.kind = kind;
      this.pointer = pointer;
    }

    void free() {
      if (LIVE.remove(this)) {
        clear();
        Native.release(pointer);
      }
    }
  }

  private static final int CLOSED = Integer.MIN_VALUE;
  private static final AtomicIntegerFieldUpdater<Handle> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Handle.class, "state");
  private static final ReferenceQueue<Handle> ABANDONED = new ReferenceQueue<>();

  /** A phantom reference is only queued while it is itself reachable. */
  private static final Set<Cell> LIVE = ConcurrentHashMap.newKeySet();

  private final Cell cell;
  private volatile int state;

  /** Takes over {@code pointer}, until this handle is closed or collected. */
  Handle(Kind kind, long pointer) {
    cell = new Cell(this, kind, pointer);
    LIVE.add(cell);
    freeAbandoned();
  }

  static void freeAbandoned() {
    for (Reference<?> next = ABANDONED.poll(); next != null; next = ABANDONED.poll()) {
      ((Cell) next).free();
    }
  }

  /** Returns the pointer, for use beside other threads until {@link #release}. */
  long acquire() {
    while (true) {
      int seen = state;
      if (seen < 0) {
        throw closed();
      }
      if (STATE.compareAndSet(this, seen, seen + 1)) {
        return cell.pointer;
      }
    }
  }

  /** Returns the pointer, for use by this call alone until {@link #release}. */
  long acquireExclusive() {
    if (STATE.compareAndSet(this, 0, 1)) {
      return cell.pointer;
    }
    checkOpen();
    throw new IllegalStateException("the " + cell.kind.noun + " is in use by another call");
  }

  void release() {
    if (STATE.decrementAndGet(this) == CLOSED) {
      cell.free();
    }
  }

  void checkOpen() {
    if (state < 0) {
      throw closed();
    }
  }

  void close() {
    int seen;
    do {
      seen = state;
    } while (seen >= 0 && !STATE.compareAndSet(this, seen, seen | CLOSED));
    if (seen == 0) {
      cell.free();
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException("the " + cell.kind.noun + " is closed");
  }
}
