package dev.rowsift.paimon;

import dev.rowsift.BitmapFormat;
import dev.rowsift.Selection;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.paimon.shade.org.roaringbitmap.RoaringBitmap;
import org.apache.paimon.shade.org.roaringbitmap.longlong.Roaring64NavigableMap;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * The bytes of Paimon's bitmaps, got without changing them.
 *
 * <p>Their own {@code serialize} first rewrites their containers, which is slow, and unsafe for a
 * bitmap that readers share. So we reach for the bitmap inside, and copy where that fails. This is
 * the only class that names Paimon's copy of RoaringBitmap.
 */
final class Bitmaps {
  /** Takes the values that share their high 32 bits, in the order of the bitmap. */
  interface BucketVisitor {
    /** Takes one range of values. It may touch the one before. */
    void range(long first, long last);

    /** Takes the low halves as a serialized 32-bit bitmap. */
    void bitmap(long base, byte[] serialized);
  }

  /** Up to so many values, walking them costs less than a native call. */
  private static final int FEW = 48;

  private static final Field INNER_32 = field(() -> RoaringBitmap32.class, "roaringBitmap");
  private static final Field INNER_64 =
      field(() -> RoaringNavigableMap64.class, "roaring64NavigableMap");
  private static final Field BUCKETS = field(() -> Roaring64NavigableMap.class, "highToBitmap");

  private Bitmaps() {}

  static Selection toSelection(RoaringBitmap32 bitmap) {
    try {
      return Selection.fromBitmap(serialize(bitmap), BitmapFormat.ROARING32);
    } catch (IOException e) {
      throw refused(e);
    }
  }

  static IllegalStateException refused(IOException cause) {
    return new IllegalStateException("was the bitmap changed while it was read? " + cause, cause);
  }

  private static byte[] serialize(RoaringBitmap32 bitmap) {
    try {
      return serializeInner((RoaringBitmap) get(INNER_32, bitmap));
    } catch (ReflectiveOperationException | LinkageError e) {
      return bitmap.clone().serialize();
    }
  }

  private static byte[] serializeInner(RoaringBitmap bitmap) {
    ByteBuffer buffer = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(buffer.order(ByteOrder.LITTLE_ENDIAN));
    return buffer.array();
  }

  /** Returns false, perhaps after some visits, if this Paimon's bitmap is laid out otherwise. */
  static boolean visitBuckets(RoaringNavigableMap64 bitmap, BucketVisitor visitor) {
    try {
      Map<?, ?> buckets = (Map<?, ?>) get(BUCKETS, get(INNER_64, bitmap));
      for (Map.Entry<?, ?> bucket : buckets.entrySet()) {
        if (!(bucket.getValue() instanceof RoaringBitmap)) {
          return false;
        }
        visit((long) (Integer) bucket.getKey() << 32, (RoaringBitmap) bucket.getValue(), visitor);
      }
      return true;
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }

  private static void visit(long base, RoaringBitmap lows, BucketVisitor visitor) {
    long count = lows.getLongCardinality();
    if (count == 0) {
      return;
    }
    long first = base + Integer.toUnsignedLong(lows.first());
    long last = base + Integer.toUnsignedLong(lows.last());
    if (last - first == count - 1) {
      visitor.range(first, last);
    } else if (count <= FEW) {
      for (int low : lows.toArray()) {
        long value = base + Integer.toUnsignedLong(low);
        visitor.range(value, value);
      }
    } else {
      visitor.bitmap(base, serializeInner(lows));
    }
  }

  private static Field field(Supplier<Class<?>> owner, String name) {
    try {
      Field field = owner.get().getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException | RuntimeException | LinkageError e) {
      return null;
    }
  }

  private static Object get(Field field, Object owner) throws ReflectiveOperationException {
    if (field == null) {
      throw new NoSuchFieldException();
    }
    return field.get(owner);
  }
}
