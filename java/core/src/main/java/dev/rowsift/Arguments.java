package dev.rowsift;

import java.nio.ByteBuffer;

/** Checks and converts what callers pass, before it reaches a native. */
final class Arguments {
  private Arguments() {}

  static void checkSlice(int arrayLength, int offset, int length) {
    if ((offset | length) < 0 || length > arrayLength - offset) {
      throw new IndexOutOfBoundsException(
          "offset " + offset + " and length " + length + " in an array of " + arrayLength);
    }
  }

  static long notNegative(long value, String name) {
    if (value < 0) {
      throw new IllegalArgumentException(name + " is negative: " + value);
    }
    return value;
  }

  static int checkIndex(int index, int size) {
    if (index < 0 || index >= size) {
      throw outside(index, size);
    }
    return index;
  }

  /** Apart, so that every accessor stays under the size that the JIT always inlines. */
  private static IndexOutOfBoundsException outside(int index, int size) {
    return new IndexOutOfBoundsException("index " + index + " of " + size);
  }

  static int positive(int value, String name) {
    if (value <= 0) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value);
    }
    return value;
  }

  /**
   * Returns the remaining bytes in a buffer that has an array, and leaves {@code bytes} as it was.
   * The library never reads a direct buffer: its memory can be freed or unmapped at any moment, and
   * only Java code gets an exception for that.
   */
  static ByteBuffer onHeap(ByteBuffer bytes) {
    ByteBuffer view = bytes.duplicate();
    if (view.hasArray()) {
      return view;
    }
    byte[] copy = new byte[view.remaining()];
    view.get(copy);
    return ByteBuffer.wrap(copy);
  }
}
