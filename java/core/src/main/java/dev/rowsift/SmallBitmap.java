package dev.rowsift;

/**
 * The ranges of a 32-bit Roaring bitmap so small that a call into the library would cost more than
 * the work.
 *
 * <p>It gives an answer only for bytes that are valid, and leaves naming a fault to the library. No
 * value is read twice, so a thread that changes the bytes cannot make the ranges disorderly.
 */
final class SmallBitmap {
  /** The most bytes that are worth reading here. They cannot hold a bitset. */
  static final int MAX_BYTES = 320;

  /** The count for bytes that are left to the library. */
  static final int DECLINED = -1;

  private static final int COOKIE_WITHOUT_RUNS = 12346;
  private static final int COOKIE_WITH_RUNS = 12347;

  /** A bitmap with runs and fewer containers than this has no offsets. */
  private static final int OFFSETS_FROM = 4;

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final long[] bounds;

  /** Where the next container lies. */
  private int at;

  private int written;

  /** The position after the latest range, and far below zero before the first. */
  private long next = Integer.MIN_VALUE;

  private SmallBitmap(byte[] bytes, int offset, int length, long[] bounds) {
    this.bytes = bytes;
    this.start = offset;
    this.end = offset + length;
    this.bounds = bounds;
  }

  /**
   * Returns the number of ranges, or {@link #DECLINED}. {@code bounds} has a long for each byte.
   */
  static int toRanges(byte[] bytes, int offset, int length, long[] bounds) {
    SmallBitmap bitmap = new SmallBitmap(bytes, offset, length, bounds);
    return length >= 8 && bitmap.read() ? bitmap.written / 2 : DECLINED;
  }

  private boolean read() {
    int cookie = intAt(start);
    boolean hasRuns = (cookie & 0xFFFF) == COOKIE_WITH_RUNS;
    int count = hasRuns ? (cookie >>> 16) + 1 : intAt(start + 4);
    if (!hasRuns && cookie != COOKIE_WITHOUT_RUNS || count < 0 || count > MAX_BYTES) {
      return false;
    }
    boolean hasOffsets = !hasRuns || count >= OFFSETS_FROM;
    int descriptions = start + 4 + (hasRuns ? (count + 7) / 8 : 4);
    int offsets = descriptions + 4 * count;
    at = offsets + (hasOffsets ? 4 * count : 0);
    int leastKey = 0;
    for (int i = 0; i < count; i++) {
      if (end - at < 2 || hasOffsets && intAt(offsets + 4 * i) != at - start) {
        return false;
      }
      int key = shortAt(descriptions + 4 * i);
      int cardinality = shortAt(descriptions + 4 * i + 2) + 1;
      boolean isRuns = hasRuns && (bytes[start + 4 + (i >> 3)] >> (i & 7) & 1) != 0;
      long base = (long) key << 16;
      if (key < leastKey
          || !(isRuns ? readRuns(base, cardinality) : readArray(base, cardinality))) {
        return false;
      }
      leastKey = key + 1;
    }
    return at == end;
  }

  private boolean readArray(long base, int cardinality) {
    int from = at;
    at += 2 * cardinality;
    if (end - at < 0) {
      return false;
    }
    // As add does, with its state in registers.
    int count = written;
    long after = next;
    for (int i = 0; i < cardinality; i++) {
      long position = base + shortAt(from + 2 * i);
      if (position > after) {
        bounds[count] = position;
        count += 2;
      } else if (position < after) {
        return false;
      }
      bounds[count - 1] = position;
      after = position + 1;
    }
    written = count;
    next = after;
    return true;
  }

  private boolean readRuns(long base, int cardinality) {
    int count = shortAt(at);
    int from = at + 2;
    at = from + 4 * count;
    if (end - at < 0) {
      return false;
    }
    int missing = cardinality;
    for (int i = 0; i < count; i++) {
      int first = shortAt(from + 4 * i);
      int last = first + shortAt(from + 4 * i + 2);
      if (last > 0xFFFF || !add(base + first, base + last)) {
        return false;
      }
      missing -= last - first + 1;
    }
    return missing == 0;
  }

  /** Returns whether the range lies above all that came before it. */
  private boolean add(long first, long last) {
    if (first > next) {
      bounds[written] = first;
      written += 2;
    } else if (first < next) {
      return false;
    }
    bounds[written - 1] = last;
    next = last + 1;
    return true;
  }

  private int shortAt(int index) {
    return bytes[index] & 0xFF | (bytes[index + 1] & 0xFF) << 8;
  }

  private int intAt(int index) {
    return shortAt(index) | shortAt(index + 2) << 16;
  }
}
