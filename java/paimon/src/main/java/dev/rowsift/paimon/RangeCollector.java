package dev.rowsift.paimon;

import dev.rowsift.Selection;
import dev.rowsift.SelectionReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.utils.Range;

/** Builds Paimon's ranges from a bitmap's buckets, joining those that touch. */
final class RangeCollector {
  /** Few enough that they are still in the processor's cache when they become objects. */
  private static final int RANGES_PER_CALL = 512;

  /** A larger guess could be a humongous array, whose ranges G1 keeps long after it is dropped. */
  private static final int MOST_RESERVED = 1 << 16;

  private final ArrayList<Range> ranges = new ArrayList<>();

  /** The last range is held back, since the next may extend it. */
  private boolean pending;

  private long pendingFirst;
  private long pendingLast;

  void add(long first, long last) {
    // Paimon's ranges are signed, so none may run on past the largest long.
    if (!pending || first != pendingLast + 1 || pendingLast == Long.MAX_VALUE) {
      flush();
      pending = true;
      pendingFirst = first;
    }
    pendingLast = last;
  }

  /** Adds {@code base} plus each of some unsigned values. */
  void addValues(long base, int[] lows) {
    reserve(lows.length);
    for (int low : lows) {
      long value = base + Integer.toUnsignedLong(low);
      add(value, value);
    }
  }

  /** Adds {@code base} plus each position. */
  void addAll(long base, Selection lows, long mostRanges) {
    reserve((int) Math.min(mostRanges, MOST_RESERVED));
    long[] bounds = new long[2 * (int) Math.min(mostRanges, RANGES_PER_CALL)];
    try (SelectionReader reader = lows.reader()) {
      for (int count = reader.nextRanges(bounds); count > 0; count = reader.nextRanges(bounds)) {
        for (int i = 0; i < 2 * count; i += 2) {
          add(base + bounds[i], base + bounds[i + 1]);
        }
      }
    }
  }

  private void reserve(int more) {
    ranges.ensureCapacity(ranges.size() + more + 1);
  }

  List<Range> finish() {
    flush();
    return ranges;
  }

  private void flush() {
    if (pending) {
      ranges.add(new Range(pendingFirst, pendingLast));
      pending = false;
    }
  }
}
