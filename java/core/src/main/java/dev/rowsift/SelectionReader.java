package dev.rowsift;

import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/**
 * A place in a {@link Selection} that moves forward in batches, and jumps without walking.
 *
 * <p>Each call goes on from where the last one left off, and they can be mixed freely. {@link
 * #hasNext}, {@link #nextLong}, and short skips and seeks are served from a buffer. A call may
 * write anywhere in the room that it is given, also past the count that it returns.
 */
public final class SelectionReader implements PrimitiveIterator.OfLong, AutoCloseable {
  /** A jump throws the buffer away, so it starts small after each and doubles from there. */
  private static final int LEAST_FILL = 32;

  private static final int MOST_FILL = 1024;
  private static final long[] NONE = {};

  private final Handle handle;

  /** Unless {@link #limit} is 0, the native reader stands just after {@code buffer[limit - 1]}. */
  private long[] buffer = NONE;

  private int index;
  private int limit;

  /** Struck after ranges may have left the library, so going on could lose them. */
  private Error error;

  SelectionReader(long pointer) {
    handle = new Handle(Handle.Kind.SELECTION_READER, pointer);
  }

  @Override
  public boolean hasNext() {
    return index < limit || fill();
  }

  /**
   * Returns the next position.
   *
   * @throws NoSuchElementException at the end
   */
  @Override
  public long nextLong() {
    if (index >= limit && !fill()) {
      throw new NoSuchElementException("the selection has no more positions");
    }
    return buffer[index++];
  }

  private boolean fill() {
    int wanted = Math.max(LEAST_FILL, Math.min(2 * limit, MOST_FILL));
    if (buffer.length < wanted) {
      index = 0;
      limit = 0;
      // Two sizes only: an array for each doubling would cost a short walk more than its reads.
      buffer = new long[wanted <= 2 * LEAST_FILL ? 2 * LEAST_FILL : MOST_FILL];
    }
    int count = read(buffer, 0, wanted, true);
    limit = count;
    return count > 0;
  }

  /** Fills {@code out} with the next positions, and returns how many: fewer only at the end. */
  public int nextPositions(long[] out) {
    return nextPositions(out, 0, out.length);
  }

  /**
   * As {@link #nextPositions(long[])}, into {@code out[offset, offset + length)}.
   *
   * @throws IllegalArgumentException if there is no room, since 0 would read as the end
   */
  public int nextPositions(long[] out, int offset, int length) {
    Arguments.checkSlice(out.length, offset, length);
    return read(out, offset, Arguments.positive(length, "the room for positions"), false);
  }

  /** The buffer is private: only the library writes to it, in a call that has the handle alone. */
  private int read(long[] out, int offset, int length, boolean isPrivate) {
    long pointer = acquire();
    try {
      dropBuffer(pointer);
      return Native.walkPositions(pointer, out, offset, length, isPrivate);
    } finally {
      handle.release();
    }
  }

  /**
   * Fills {@code bounds} with the first and last positions of the next ranges, in turn, and returns
   * the number of ranges: fewer than fit only at the end.
   *
   * <p>The first range starts where the reader stands. A range is split only at 2<sup>63</sup>.
   *
   * @throws IllegalArgumentException if there is no room for one range
   */
  public int nextRanges(long[] bounds) {
    Arguments.positive(bounds.length / 2, "the room for ranges");
    return nextRanges(bounds, 0, false);
  }

  /**
   * Leaves the first {@code from} ranges in {@code bounds} as they are. {@code isPrivate} says that
   * no other thread has the array.
   */
  int nextRanges(long[] bounds, int from, boolean isPrivate) {
    int room = bounds.length / 2;
    Arguments.checkSlice(room, from, 0);
    long pointer = acquire();
    try {
      dropBuffer(pointer);
      int to = from + Native.walkRanges(pointer, bounds, 2 * from, 2 * (room - from), isPrivate);
      int last = RangeList.findSignChange(bounds, from, to);
      if (last >= 0) {
        bounds[last] = Long.MAX_VALUE;
        Native.walkSeek(pointer, Long.MIN_VALUE);
        to = last / 2 + 1;
        to += Native.walkRanges(pointer, bounds, 2 * to, 2 * (room - to), isPrivate);
      }
      return to - from;
    } catch (Error e) {
      error = e;
      throw e;
    } finally {
      handle.release();
    }
  }

  /** Passes {@code count} selected positions, and returns how many: fewer only at the end. */
  public long skip(long count) {
    int buffered = limit - index;
    if (Arguments.notNegative(count, "the count") < buffered) {
      index += (int) count;
      return count;
    }
    long pointer = acquire();
    try {
      if (count == buffered) {
        index = limit;
        return count;
      }
      // The buffer goes last, so that a stack overflow leaves the reader where it was.
      long skipped = Native.walkSkip(pointer, count - buffered);
      index = 0;
      limit = 0;
      return buffered + skipped;
    } finally {
      handle.release();
    }
  }

  /** Moves, in either direction, to the first selected position at or after {@code position}. */
  public void seek(long position) {
    if (limit > 0
        && Long.compareUnsigned(position, buffer[0]) >= 0
        && Long.compareUnsigned(position, buffer[limit - 1]) <= 0) {
      index = findInBuffer(position);
      return;
    }
    long pointer = acquire();
    try {
      Native.walkSeek(pointer, position);
      index = 0;
      limit = 0;
    } finally {
      handle.release();
    }
  }

  private int findInBuffer(long position) {
    int low = 0;
    int high = limit - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(buffer[middle], position) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Writes the selected positions in {@code [start, start + length)}, each less {@code start}, and
   * returns how many. The window may be anywhere, and the reader moves to its end.
   *
   * @throws IllegalArgumentException if they do not fit, which leaves the reader where it was. Room
   *     for {@code length} is always enough.
   */
  public int windowOffsets(long start, int length, int[] offsets) {
    int room = offsets.length;
    Arguments.notNegative(length, "the length");
    long pointer = acquire();
    try {
      dropBuffer(pointer);
      int count = Native.walkWindowOffsets(pointer, start, length, offsets, room);
      if (count > room) {
        throw new IllegalArgumentException(
            "the window has " + count + " positions, and there is room for " + room);
      }
      return count;
    } finally {
      handle.release();
    }
  }

  /**
   * Writes {@code [start, start + length)} as a mask, and returns how many bits are set. Bit {@code
   * i % 64} of word {@code i / 64} says whether {@code start + i} is selected, and the spare bits
   * of the last word are 0. The window may be anywhere, and the reader moves to its end.
   *
   * @throws IllegalArgumentException if the mask is too short, which leaves the reader where it was
   */
  public int windowMask(long start, int length, long[] mask) {
    long words = (Arguments.notNegative(length, "the length") + 63) / 64;
    if (mask.length < words) {
      throw new IllegalArgumentException(
          "a mask of " + length + " rows needs " + words + " longs, not " + mask.length);
    }
    long pointer = acquire();
    try {
      dropBuffer(pointer);
      return Native.walkWindowMask(pointer, start, length, mask);
    } finally {
      handle.release();
    }
  }

  private long acquire() {
    if (error != null) {
      handle.checkOpen();
      throw error;
    }
    return handle.acquireExclusive();
  }

  /** Brings the native reader back to the first position that was not handed out. */
  private void dropBuffer(long pointer) {
    if (index < limit) {
      Native.walkSeek(pointer, buffer[index]);
    }
    index = 0;
    limit = 0;
  }

  @Override
  public void close() {
    handle.close();
    limit = 0;
  }
}
