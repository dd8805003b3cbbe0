package dev.rowsift.bench;

import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RelativeRangeConsumer;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RunContainer;

/**
 * The peers: pure-Java ways to write the first and last of each range into {@code out}. Each
 * returns the number of ranges. Positions are below 2^31, and {@code out} has room to spare.
 */
final class JavaLoops {
  private final int[] values = new int[4096];
  private final int[] batch = new int[256];
  private final long[] words = new long[1024];

  int iterator(RoaringBitmap bitmap, long[] out) {
    int size = 0;
    int previous = -2;
    for (IntIterator positions = bitmap.getIntIterator(); positions.hasNext(); ) {
      int position = positions.next();
      if (position != previous + 1) {
        out[size] = position;
        size += 2;
      }
      out[size - 1] = position;
      previous = position;
    }
    return size / 2;
  }

  int batches(RoaringBitmap bitmap, long[] out) {
    int size = 0;
    for (BatchIterator batches = bitmap.getBatchIterator(); batches.hasNext(); ) {
      size = appendValues(batch, batches.nextBatch(batch), out, size);
    }
    return size / 2;
  }

  int jumps(RoaringBitmap bitmap, long[] out) {
    int size = 0;
    for (long first = bitmap.nextValue(0); first >= 0; ) {
      long end = bitmap.nextAbsentValue((int) first);
      out[size++] = first;
      out[size++] = end - 1;
      first = bitmap.nextValue((int) end);
    }
    return size / 2;
  }

  int consumer(RoaringBitmap bitmap, long[] out) {
    Appender appender = new Appender(out);
    if (!bitmap.isEmpty()) {
      bitmap.forAllInRange(0, bitmap.last() + 1, appender);
    }
    return appender.size / 2;
  }

  /** rowsift's own scalar algorithm, ported to RoaringBitmap's containers. */
  int containers(RoaringBitmap bitmap, long[] out) {
    int size = 0;
    for (ContainerPointer at = bitmap.getContainerPointer();
        at.getContainer() != null;
        at.advance()) {
      Container container = at.getContainer();
      int base = at.key() << 16;
      if (container instanceof RunContainer) {
        size = appendRuns((RunContainer) container, base, out, size);
      } else if (container instanceof BitmapContainer) {
        container.copyBitmapTo(words, 0);
        size = appendBitset(base, out, size);
      } else {
        container.fillLeastSignificant16bits(values, 0, base);
        size = appendValues(values, container.getCardinality(), out, size);
      }
    }
    return size / 2;
  }

  /** Has no branch that depends on the values. */
  private static int appendValues(int[] values, int count, long[] out, int from) {
    int size = from;
    long previous = size == 0 ? -2 : out[size - 1];
    for (int i = 0; i < count; i++) {
      long value = values[i];
      out[size] = value;
      size += (int) ((previous + 1 - value) >> 63) & 2;
      out[size - 1] = value;
      previous = value;
    }
    return size;
  }

  private static int appendRuns(RunContainer runs, int base, long[] out, int from) {
    int first = base + runs.getValue(0);
    int size = append(first, first + runs.getLength(0), out, from);
    for (int i = 1; i < runs.numberOfRuns(); i++) {
      first = base + runs.getValue(i);
      out[size++] = first;
      out[size++] = first + runs.getLength(i);
    }
    return size;
  }

  private int appendBitset(int base, long[] out, int from) {
    long carry = from > 0 && out[from - 1] == base - 1 ? 1 : 0;
    int size = from - (int) carry;
    for (int i = 0; i < words.length; i++) {
      long word = words[i];
      for (long edges = word ^ (word << 1 | carry); edges != 0; edges &= edges - 1) {
        out[size] = base + 64 * i + Long.numberOfTrailingZeros(edges) - (size & 1);
        size++;
      }
      carry = word >>> 63;
    }
    out[size] = base + 0xFFFF;
    return size + (int) carry;
  }

  private static int append(int first, int last, long[] out, int size) {
    if (size > 0 && out[size - 1] == first - 1) {
      out[size - 1] = last;
      return size;
    }
    out[size] = first;
    out[size + 1] = last;
    return size + 2;
  }

  private static final class Appender implements RelativeRangeConsumer {
    private final long[] out;
    private int size;

    Appender(long[] out) {
      this.out = out;
    }

    @Override
    public void acceptPresent(int position) {
      size = append(position, position, out, size);
    }

    @Override
    public void acceptAllPresent(int start, int end) {
      size = append(start, end - 1, out, size);
    }

    @Override
    public void acceptAbsent(int position) {}

    @Override
    public void acceptAllAbsent(int start, int end) {}
  }
}
