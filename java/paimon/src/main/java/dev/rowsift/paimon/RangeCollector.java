package dev.rowsift.paimon;

import dev.rowsift.BitmapFormat;
import dev.rowsift.RangeList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.utils.Range;

/** Builds Paimon's ranges from a bitmap's buckets, joining those that touch. */
final class RangeCollector implements Bitmaps.BucketVisitor {
  private final ArrayList<Range> ranges = new ArrayList<>();
  private RangeList bucket;

  /** The last range is held back, since the next may extend it. */
  private boolean pending;

  private long pendingFirst;
  private long pendingLast;

  @Override
  public void range(long first, long last) {
    // Paimon's ranges are signed, so none may run on past the largest long.
    if (!pending || first != pendingLast + 1 || pendingLast == Long.MAX_VALUE) {
      flush();
      pending = true;
      pendingFirst = first;
    }
    pendingLast = last;
  }

  @Override
  public void bitmap(long base, byte[] serialized) {
    try {
      bucket = (bucket == null ? new RangeList() : bucket).load(serialized, BitmapFormat.ROARING32);
    } catch (IOException e) {
      throw Bitmaps.refused(e);
    }
    RangeList lows = bucket;
    int end = lows.size() - 1;
    ranges.ensureCapacity(ranges.size() + lows.size() + 1);
    range(base + lows.first(0), base + lows.last(0));
    if (end > 0) {
      flush();
      for (int i = 1; i < end; i++) {
        ranges.add(new Range(base + lows.first(i), base + lows.last(i)));
      }
      range(base + lows.first(end), base + lows.last(end));
    }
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
