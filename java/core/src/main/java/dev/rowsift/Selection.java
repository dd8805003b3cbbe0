package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.NoSuchElementException;
import java.util.Objects;

/**
 * An immutable set of row positions, in native memory. Any number of threads may share it.
 *
 * <p>Its readers keep what they need, so it may be closed while they are in use.
 */
public final class Selection implements AutoCloseable {
  private static final int AND = 0;
  private static final int OR = 1;
  private static final int AND_NOT = 2;

  final Handle handle;

  Selection(long pointer) {
    handle = new Handle(Handle.Kind.SELECTION, pointer);
  }

  /**
   * Validates a stored bitmap in full, and copies it.
   *
   * @throws CorruptDataException if the bytes are not one whole bitmap in that format
   */
  public static Selection fromBitmap(byte[] bitmap, BitmapFormat format) throws IOException {
    return fromBitmap(bitmap, 0, bitmap.length, format);
  }

  /** As for an array, from the remaining bytes. The buffer is not moved. */
  public static Selection fromBitmap(ByteBuffer bitmap, BitmapFormat format) throws IOException {
    ByteBuffer heap = Arguments.onHeap(bitmap);
    return fromBitmap(heap.array(), heap.arrayOffset() + heap.position(), heap.remaining(), format);
  }

  /** As for an array, from the bytes written so far. */
  public static Selection fromBitmap(BitmapOutput bitmap, BitmapFormat format) throws IOException {
    return fromBitmap(bitmap.array(), 0, bitmap.size(), format);
  }

  private static Selection fromBitmap(byte[] bitmap, int offset, int length, BitmapFormat format)
      throws IOException {
    NativeLibrary.require();
    return new Selection(Native.selectionFromBitmap(bitmap, offset, length, format.code));
  }

  /**
   * Selects ranges, which may be unsorted and may overlap.
   *
   * @param bounds the first and the last position of each range, in turn
   * @throws IllegalArgumentException if a range has no end, or ends before it starts
   * @throws LimitExceededException if the ranges cover too much to be stored as a bitmap
   */
  public static Selection fromRanges(long... bounds) {
    NativeLibrary.require();
    return new Selection(Native.selectionFromRanges(Objects.requireNonNull(bounds, "bounds")));
  }

  /** Selects positions, which may be unsorted and may repeat. */
  public static Selection fromPositions(long... positions) {
    NativeLibrary.require();
    Objects.requireNonNull(positions, "positions");
    return new Selection(Native.selectionFromPositions(positions));
  }

  /** Returns the number of positions. */
  public long cardinality() {
    long pointer = handle.acquire();
    try {
      return Native.selectionCardinality(pointer);
    } finally {
      handle.release();
    }
  }

  /** Says whether there are no positions. */
  public boolean isEmpty() {
    return cardinality() == 0;
  }

  /**
   * Returns the lowest position.
   *
   * @throws NoSuchElementException if the selection is empty
   */
  public long first() {
    return bound(false);
  }

  /**
   * Returns the highest position, in unsigned order.
   *
   * @throws NoSuchElementException if the selection is empty
   */
  public long last() {
    return bound(true);
  }

  private long bound(boolean last) {
    if (isEmpty()) {
      throw new NoSuchElementException("the selection is empty");
    }
    long pointer = handle.acquire();
    try {
      return Native.selectionBound(pointer, last);
    } finally {
      handle.release();
    }
  }

  /** Says whether {@code position} is selected. To test many in order, use a {@link #reader}. */
  public boolean contains(long position) {
    long pointer = handle.acquire();
    try {
      return Native.selectionContains(pointer, position);
    } finally {
      handle.release();
    }
  }

  /** Returns a new selection of the positions in both. */
  public Selection and(Selection other) {
    return combine(other, AND);
  }

  /** Returns a new selection of the positions in either. */
  public Selection or(Selection other) {
    return combine(other, OR);
  }

  /** Returns a new selection of the positions in this one but not in {@code other}. */
  public Selection andNot(Selection other) {
    return combine(other, AND_NOT);
  }

  private Selection combine(Selection other, int operation) {
    long right = other.handle.acquire();
    try {
      long left = handle.acquire();
      try {
        return new Selection(Native.selectionCombine(left, right, operation));
      } finally {
        handle.release();
      }
    } finally {
      other.handle.release();
    }
  }

  /**
   * Returns a new selection of the positions in {@code [start, start + length)}, less {@code
   * start}: a table's row ids become positions in one of its files. Both arguments are unsigned.
   */
  public Selection slice(long start, long length) {
    long pointer = handle.acquire();
    try {
      return new Selection(Native.selectionSlice(pointer, start, length));
    } finally {
      handle.release();
    }
  }

  /**
   * Writes the selection as standard Roaring.
   *
   * @param format {@link BitmapFormat#ROARING32} or {@link BitmapFormat#ROARING64}
   * @throws IllegalArgumentException for any other format, or if a position does not fit
   */
  public byte[] serialize(BitmapFormat format) {
    if (format != BitmapFormat.ROARING32 && format != BitmapFormat.ROARING64) {
      throw new IllegalArgumentException("only ROARING32 and ROARING64 are written, not " + format);
    }
    long pointer = handle.acquire();
    try {
      return Native.selectionSerialize(pointer, format.code);
    } finally {
      handle.release();
    }
  }

  /** Returns all the ranges at once. {@link SelectionReader#nextRanges} streams them. */
  public RangeList ranges() {
    try (SelectionReader reader = reader()) {
      return RangeList.of(reader);
    }
  }

  /** Opens a reader at the first position. */
  public SelectionReader reader() {
    long pointer = handle.acquire();
    try {
      return new SelectionReader(Native.walkOpen(pointer));
    } finally {
      handle.release();
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
