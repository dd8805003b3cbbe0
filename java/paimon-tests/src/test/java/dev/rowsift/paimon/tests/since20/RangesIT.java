package dev.rowsift.paimon.tests.since20;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.PaimonSelections;
import dev.rowsift.paimon.tests.RandomSelections;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.paimon.shade.org.roaringbitmap.longlong.Roaring64NavigableMap;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link PaimonSelections#toRangeList} beside Paimon's own. */
class RangesIT {
  /** Places where containers, buckets and signs change. */
  private static final long[] SEAMS = {0, 1 << 16, 1L << 31, 1L << 32, 5L << 32, Long.MIN_VALUE};

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsPaimonsAndLeavesTheBitmapAlone(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    RoaringNavigableMap64 bitmap = new RoaringNavigableMap64();
    for (int parts = random.nextInt(4); parts > 0; parts--) {
      int span = 1 + random.nextInt(random.nextBoolean() ? 100 : 100_000);
      long start = SEAMS[random.nextInt(SEAMS.length)] - random.nextInt(span);
      RandomSelections.below(span, random).iterator().forEachRemaining(i -> bitmap.add(start + i));
    }
    if (random.nextBoolean()) {
      bitmap.runOptimize();
    }
    long size = storedSize(bitmap);
    List<Range> ranges = PaimonSelections.toRangeList(bitmap);
    assertEquals(size, storedSize(bitmap));
    assertIterableEquals(bitmap.toRangeList(), ranges);
  }

  @Test
  void largestLongIsNotJoinedToItsSuccessorAndTheListIsMutable() {
    List<Range> ranges =
        PaimonSelections.toRangeList(
            RoaringNavigableMap64.bitmapOf(Long.MAX_VALUE, Long.MIN_VALUE));
    assertTrue(ranges.remove(new Range(Long.MAX_VALUE, Long.MAX_VALUE)));
    assertEquals(Collections.singletonList(new Range(Long.MIN_VALUE, Long.MIN_VALUE)), ranges);
  }

  private static long storedSize(RoaringNavigableMap64 bitmap) {
    Object inner = RandomSelections.inner(bitmap, "roaring64NavigableMap");
    return ((Roaring64NavigableMap) inner).serializedSizeInBytes();
  }
}
