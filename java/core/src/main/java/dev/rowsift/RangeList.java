package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;

/**
 * The ranges of a bitmap, in one array of longs: exact, maximal and in unsigned order.
 *
 * <p>A range that would cross 2<sup>63</sup> is split there, so {@code first <= last} also holds
 * for signed longs. {@link #first(int)} and {@link #last(int)} allocate nothing; {@link #get} makes
 * a {@link Range} on demand.
 *
 * <p>Only {@code load} changes a list. It reuses the array, so keep one list for many bitmaps:
 * allocating the array can cost more than filling it. A list holds no native memory.
 */
public final class RangeList extends AbstractList<Range> implements RandomAccess {
  private static final int MAX_RANGES = (Integer.MAX_VALUE - 8) / 2;

  private long[] bounds = {};
  private int size;

  /** Creates an empty list. */
  public RangeList() {}

  /** Drains {@code reader}. */
  static RangeList of(SelectionReader reader) {
    RangeList list = new RangeList();
    list.bounds = new long[64];
    while (true) {
      list.size += reader.nextRanges(list.bounds, list.size, true);
      if (2 * list.size < list.bounds.length) {
        return list;
      }
      list.bounds = Arrays.copyOf(list.bounds, lengthFor(list.size + 1L, 2L * list.size));
    }
  }

  /**
   * Replaces the contents with the ranges of a stored bitmap, and returns this list. A failure
   * leaves the list empty.
   *
   * @throws CorruptDataException if the bytes are not one whole bitmap in that format
   */
  public RangeList load(byte[] bitmap, BitmapFormat format) throws IOException {
    return load(bitmap, 0, bitmap.length, format);
  }

  /** As {@link #load(byte[], BitmapFormat)}, for the remaining bytes. The buffer is not moved. */
  public RangeList load(ByteBuffer bitmap, BitmapFormat format) throws IOException {
    ByteBuffer heap = Arguments.onHeap(bitmap);
    return load(heap.array(), heap.arrayOffset() + heap.position(), heap.remaining(), format);
  }

  /** As {@link #load(byte[], BitmapFormat)}, for the bytes written so far. */
  public RangeList load(BitmapOutput bitmap, BitmapFormat format) throws IOException {
    return load(bitmap.array(), 0, bitmap.size(), format);
  }

  /** The library works in the array itself, so the lock keeps a racing load from changing it. */
  private synchronized RangeList load(byte[] bitmap, int offset, int length, BitmapFormat format)
      throws IOException {
    NativeLibrary.require();
    modCount++;
    size = 0;
    if (format == BitmapFormat.ROARING32 && length <= SmallBitmap.MAX_BYTES) {
      if (bounds.length < length) {
        bounds = new long[length + length % 2];
      }
      int count = SmallBitmap.toRanges(bitmap, offset, length, bounds);
      if (count != SmallBitmap.DECLINED) {
        size = count;
        return this;
      }
    }
    while (true) {
      long[] out = bounds;
      long count = Native.bitmapToRanges(bitmap, offset, length, format.code, out, out.length);
      if (count <= out.length / 2) {
        size = (int) count;
        splitAtSignBit();
        return this;
      }
      bounds = new long[lengthFor(count, Math.max(count, out.length * 3L / 4))];
    }
  }

  private void splitAtSignBit() {
    int last = findSignChange(bounds, 0, size);
    if (last < 0) {
      return;
    }
    if (bounds.length == 2 * size) {
      bounds = Arrays.copyOf(bounds, lengthFor(size + 1L, size + 1L));
    }
    System.arraycopy(bounds, last, bounds, last + 2, 2 * size - last);
    bounds[last] = Long.MAX_VALUE;
    bounds[last + 1] = Long.MIN_VALUE;
    size++;
  }

  /** Returns the index of the end of the range in {@code [from, to)} that crosses 2^63, or -1. */
  static int findSignChange(long[] bounds, int from, int to) {
    if (from == to || bounds[2 * from] < 0 || bounds[2 * to - 1] >= 0) {
      return -1;
    }
    int index = 2 * from;
    while (bounds[index] >= 0) {
      index++;
    }
    return index % 2 == 1 ? index : -1;
  }

  private static int lengthFor(long needed, long wanted) {
    if (needed > MAX_RANGES) {
      throw new LimitExceededException(
          "a list holds at most " + MAX_RANGES + " ranges; stream them with a SelectionReader");
    }
    return 2 * (int) Math.min(wanted, MAX_RANGES);
  }

  /** Returns the first position of range {@code index}. */
  public long first(int index) {
    return bounds[slot(index)];
  }

  /** Returns the last position of range {@code index}, which belongs to the range. */
  public long last(int index) {
    return bounds[slot(index) + 1];
  }

  @Override
  public Range get(int index) {
    return Range.of(first(index), last(index));
  }

  @Override
  public int size() {
    return size;
  }

  private int slot(int index) {
    return 2 * Arguments.checkIndex(index, size);
  }
}
