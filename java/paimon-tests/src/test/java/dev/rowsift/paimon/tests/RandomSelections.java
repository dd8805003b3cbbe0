package dev.rowsift.paimon.tests;

import java.lang.reflect.Field;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.paimon.shade.org.roaringbitmap.RoaringBitmap;
import org.apache.paimon.utils.RoaringBitmap32;

/** Seeded bitmaps, from one row to all of them. */
public final class RandomSelections {
  private static final double[] DENSITIES = {0, 0.002, 0.05, 0.5, 0.95, 1};

  private RandomSelections() {}

  /** Stretches of differing density below {@code rows}. */
  public static RoaringBitmap32 below(int rows, Random random) {
    RoaringBitmap32 bitmap = new RoaringBitmap32();
    for (int start = 0; start < rows; ) {
      int end = Math.min(rows, start + 1 + random.nextInt(rows));
      double density = DENSITIES[random.nextInt(DENSITIES.length)];
      IntStream.range(start, end).filter(i -> random.nextDouble() < density).forEach(bitmap::add);
      start = end;
    }
    return bitmap;
  }

  public static RoaringBitmap32 every(int step, int rows) {
    return RoaringBitmap32.bitmapOf(IntStream.range(0, rows).filter(i -> i % step == 0).toArray());
  }

  /** Changes if the bitmap's containers do. It is measured without Paimon's run optimization. */
  public static int storedSize(RoaringBitmap32 bitmap) {
    return ((RoaringBitmap) inner(bitmap, "roaringBitmap")).serializedSizeInBytes();
  }

  public static Object inner(Object wrapper, String name) {
    try {
      Field field = wrapper.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(wrapper);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
