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
 * unused frees the object, so closing never waits. Abandoned handles are closed by whoever makes
 * the next one: a cleaner thread would pin the class loader.
 */
final class Handle extends PhantomReference<Object> {
  /** What a handle points to. The library knows these by ordinal. */
  enum Kind {
    SELECTION("selection"),
    SELECTION_READER("selection reader"),
    FILE("Parquet file"),
    PARQUET_READER("Parquet reader");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }
  }

  private static final int CLOSED = Integer.MIN_VALUE;
  private static final AtomicIntegerFieldUpdater<Handle> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Handle.class, "state");
  private static final ReferenceQueue<Object> ABANDONED = new ReferenceQueue<>();

  /** A phantom reference is only queued while it is itself reachable. */
  private static final Set<Handle> LIVE = ConcurrentHashMap.newKeySet();

  private final Kind kind;
  private final long pointer;
  private volatile int state;

  private Handle(Object owner, Kind kind, long pointer) {
    super(owner, ABANDONED);
    this.kind = kind;
    this.pointer = pointer;
  }

  /** Takes over {@code pointer}, until it is closed or {@code owner} is collected. */
  static Handle adopt(Object owner, Kind kind, long pointer) {
    Handle handle;
    try {
      handle = new Handle(owner, kind, pointer);
    } catch (OutOfMemoryError e) {
      Native.release(kind.ordinal(), pointer);
      throw e;
    }
    LIVE.add(handle);
    closeAbandoned();
    return handle;
  }

  static void closeAbandoned() {
    for (Reference<?> next = ABANDONED.poll(); next != null; next = ABANDONED.poll()) {
      ((Handle) next).close();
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
        return pointer;
      }
    }
  }

  /** Returns the pointer, for use by this call alone until {@link #release}. */
  long acquireExclusive() {
    if (STATE.compareAndSet(this, 0, 1)) {
      return pointer;
    }
    checkOpen();
    throw new IllegalStateException("the " + kind.noun + " is in use by another call");
  }

  void release() {
    if (STATE.decrementAndGet(this) == CLOSED) {
      free();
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
      free();
    }
  }

  private void free() {
    LIVE.remove(this);
    clear();
    Native.release(kind.ordinal(), pointer);
  }

  private IllegalStateException closed() {
    return new IllegalStateException("the " + kind.noun + " is closed");
  }
}
