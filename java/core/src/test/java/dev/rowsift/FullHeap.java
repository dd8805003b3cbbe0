package dev.rowsift;

/** Holds all of the heap, and gives it back a little at a time. */
final class FullHeap {
  private Object[] chain;

  /** Leaves no room for even the smallest object. */
  void fill() {
    for (int size = 4096; size > 0; size /= 8) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError full) {
        // Smaller links may still fit.
      }
    }
  }

  void release(int references) {
    for (int left = references; left > 0 && chain != null; chain = (Object[]) chain[0]) {
      left -= chain.length;
    }
  }
}
