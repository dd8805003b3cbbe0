package dev.rowsift;

/** The handles that one call to the library needs, each acquired until this is closed. */
final class Borrowed implements AutoCloseable {
  private static final int MOST = 5;

  private final Handle[] handles = new Handle[MOST];
  private int count;

  /** Returns the pointer, or 0 for null. */
  long add(Handle handle) {
    if (handle == null) {
      return 0;
    }
    long pointer = handle.acquire();
    handles[count++] = handle;
    return pointer;
  }

  long add(Selection selection) {
    return selection == null ? 0 : add(selection.handle);
  }

  @Override
  public void close() {
    while (count > 0) {
      handles[--count].release();
    }
  }
}
