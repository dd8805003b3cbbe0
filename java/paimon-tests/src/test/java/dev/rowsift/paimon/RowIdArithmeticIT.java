package dev.rowsift.paimon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.tests.RandomSelections;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.apache.paimon.utils.RowRangeIndex;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The direct route's bitmap operations, beside a set of longs, on both sides of 2^32. */
class RowIdArithmeticIT {
  private static final long[] ORIGINS = {
    0, 65_000, (1L << 31) - 70_000, (1L << 32) - 70_000, 5L << 32
  };
  private static final int SPAN = 200_000;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
  void slicesShiftsAndCoversMatchTheModel(int seed) {
    Random random = new Random(seed);
    long origin = ORIGINS[seed % ORIGINS.length];
    RoaringBitmap32 lows = RandomSelections.below(SPAN, random);
    long[] model =
        IntStream.range(0, SPAN).filter(lows::contains).mapToLong(i -> origin + i).toArray();
    RoaringNavigableMap64 ids = RoaringNavigableMap64.bitmapOf(model);
    if (random.nextBoolean()) {
      ids.runOptimize();
    }
    for (int i = 0; i < 20; i++) {
      long first = origin + random.nextInt(SPAN);
      Range file = new Range(first, first + random.nextInt(1 << random.nextInt(18)));
      int[] expected =
          Arrays.stream(model)
              .filter(id -> id >= file.from && id <= file.to)
              .mapToInt(id -> (int) (id - first))
              .toArray();
      assertEquals(RoaringBitmap32.bitmapOf(expected), RowIds.positions(ids, file), "" + file);
      assertEquals(RoaringBitmap32.bitmapOf(expected), RowIds.positions(ids.toRangeList(), file));

      long offset = ORIGINS[i % ORIGINS.length] + (i < ORIGINS.length ? 0 : random.nextInt(SPAN));
      assertArrayEquals(
          Arrays.stream(model).map(id -> id + offset).toArray(), values(RowIds.shift(ids, offset)));
    }
    RowRangeIndex cover = RowRangeIndex.create(RowIds.cover(ids));
    assertTrue(Arrays.stream(model).allMatch(id -> cover.intersects(id, id)));
    assertTrue(model.length <= 1024 || cover.ranges().size() <= SPAN / 65_536 + 2);
    assertArrayEquals(model, values(ids));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void wordsBecomeTheirSetBits(int seed) {
    BitSet model = new BitSet();
    RandomSelections.below(SPAN, new Random(seed)).iterator().forEachRemaining(model::set);
    assertArrayEquals(
        model.stream().asLongStream().toArray(), values(RowIds.ofWords(model.toLongArray())));
  }

  private static long[] values(RoaringNavigableMap64 ids) {
    return ids.toArray(Integer.MAX_VALUE);
  }
}
