package dev.rowsift.paimon;

import dev.rowsift.BitmapFormat;
import dev.rowsift.Selection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.paimon.shade.org.roaringbitmap.RoaringBitmap;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * The bytes of Paimon's bitmaps, got without changing them.
 *
 * <p>Their own {@code serialize} first rewrites their containers, which is slow, and unsafe for a
 * bitmap that readers share. So we reach for the bitmap inside, and copy where that fails.
 */
final class Bitmaps {
  /** Up to so many values, walking them costs less than a native call. */
  private static final int FEW = 512;

  private static final PrivateField INNER_32 = new PrivateField("roaringBitmap");
  private static final PrivateField INNER_64 = new PrivateField("roaring64NavigableMap");
  private static final PrivateField BUCKETS = new PrivateField("highToBitmap");

  private Bitmaps() {}

  static Selection toSelection(RoaringBitmap32 bitmap) {
    return parse(serialize(bitmap));
  }

  private static Selection parse(byte[] serialized) {
    try {
      return Selection.fromBitmap(serialized, BitmapFormat.ROARING32);
    } catch (IOException e) {
      throw new IllegalStateException("was the bitmap changed while it was read? " + e, e);
    }
  }

  private static byte[] serialize(RoaringBitmap32 bitmap) {
    try {
      return serializeInner((RoaringBitmap) INNER_32.of(bitmap));
    } catch (ReflectiveOperationException | LinkageError e) {
      return bitmap.clone().serialize();
    }
  }

  private static byte[] serializeInner(RoaringBitmap bitmap) {
    ByteBuffer buffer = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(buffer.order(ByteOrder.LITTLE_ENDIAN));
    return buffer.array();
  }

  /** Returns false, perhaps after some ranges, if this Paimon's bitmap is laid out otherwise. */
  static boolean collect(RoaringNavigableMap64 bitmap, RangeCollector ranges) {
    try {
      Map<?, ?> buckets = (Map<?, ?>) BUCKETS.of(INNER_64.of(bitmap));
      for (Map.Entry<?, ?> bucket : buckets.entrySet()) {
        if (!(bucket.getValue() instanceof RoaringBitmap)) {
          return false;
        }
        collect((long) (Integer) bucket.getKey() << 32, (RoaringBitmap) bucket.getValue(), ranges);
      }
      return true;
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }

  private static void collect(long base, RoaringBitmap lows, RangeCollector ranges) {
    long count = lows.getLongCardinality();
    if (count == 0) {
      return;
    }
    long first = base + Integer.toUnsignedLong(lows.first());
    long last = base + Integer.toUnsignedLong(lows.last());
    long gaps = last - first + 1 - count;
    if (gaps == 0) {
      ranges.add(first, last);
    } else if (count <= FEW) {
      ranges.addValues(base, lows.toArray());
    } else {
      byte[] serialized = serializeInner(lows);
      // No container spends less than two bits on a range.
      long mostRanges = Math.min(Math.min(count, gaps + 1), 4L * serialized.length);
      try (Selection selection = parse(serialized)) {
        ranges.addAll(base, selection, mostRanges);
      }
    }
  }
}
