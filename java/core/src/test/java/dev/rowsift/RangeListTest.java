package dev.rowsift;

import static dev.rowsift.BitmapFormat.ROARING32;
import static dev.rowsift.BitmapFormat.ROARING64;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class RangeListTest {
  private final RangeList reused = new RangeList();

  private void check(long[] positions) throws IOException {
    List<Range> expected = Bitmaps.ranges(positions);
    for (boolean withRuns : new boolean[] {false, true}) {
      byte[] bytes = Bitmaps.roaring64(positions, withRuns);
      assertEquals(expected, new RangeList().load(bytes, ROARING64));
      assertEquals(expected, reused.load(bytes, ROARING64));
      try (Selection selection = Selection.fromBitmap(bytes, ROARING64)) {
        assertEquals(expected, selection.ranges());
      }
    }
  }

  @Test
  void randomBitmapsGiveTheRangesOfTheModel() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      check(Bitmaps.random(random));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9, 31, 64, 256})
  void runsAreExactAcrossEveryBorder(int length) throws IOException {
    for (long border : Bitmaps.BORDERS) {
      for (int phase : new int[] {0, 1, length / 2, length}) {
        LongStream steps = LongStream.range(0, 20_000).filter(i -> i % (length + 1) < length);
        long start = border - 10_000 / (length + 1) * (length + 1) - phase;
        check(Bitmaps.sorted(steps.map(i -> start + i)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 17})
  void anIsolatedGapSplitsALongRun(int gap) throws IOException {
    for (int at : new int[] {1, 65_535, 65_536, 600_000, 1_199_999 - gap}) {
      RoaringBitmap bitmap = RoaringBitmap.bitmapOfRange(0, 1_200_000);
      bitmap.remove((long) at, at + gap);
      assertEquals(
          asList(Range.of(0, at - 1), Range.of(at + gap, 1_199_999)),
          reused.load(Bitmaps.roaring32(bitmap), ROARING32));
    }
  }

  @Test
  void aRangeIsSplitWhereLongsChangeSign() throws IOException {
    byte[] bytes = Bitmaps.roaring64(new long[] {Long.MAX_VALUE, Long.MIN_VALUE}, false);
    assertEquals(
        asList(Range.of(Long.MAX_VALUE, Long.MAX_VALUE), Range.of(Long.MIN_VALUE, Long.MIN_VALUE)),
        reused.load(bytes, ROARING64));
  }

  @Test
  void theExtremesAreOneRangeEach() throws IOException {
    byte[] top = Bitmaps.roaring64(new long[] {-1}, false);
    assertEquals(singletonList(Range.of(-1, -1)), reused.load(top, ROARING64));
    byte[] all = Bitmaps.roaring32(RoaringBitmap.bitmapOfRange(0, 1L << 32));
    assertEquals(singletonList(Range.of(0, 0xFFFF_FFFFL)), reused.load(all, ROARING32));
  }

  @Test
  void everyKindOfInputGivesTheSameRanges() throws IOException {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(3, 4, 5, 70_000, -1);
    List<Range> expected = Bitmaps.ranges(new long[] {3, 4, 5, 70_000, 0xFFFF_FFFFL});
    for (ByteBuffer buffer : Bitmaps.buffers(Bitmaps.roaring32(bitmap))) {
      ByteBuffer before = buffer.duplicate();
      assertEquals(expected, reused.load(buffer, ROARING32));
      try (Selection selection = Selection.fromBitmap(buffer, ROARING32)) {
        assertEquals(expected, selection.ranges());
      }
      assertEquals(before, buffer);
    }
    BitmapOutput output = new BitmapOutput();
    RoaringBitmap.bitmapOfRange(0, 1L << 24).serialize(output);
    bitmap.serialize(output.clear());
    assertEquals(expected, reused.load(output, ROARING32));
    try (Selection selection = Selection.fromBitmap(output, ROARING32)) {
      assertEquals(expected, selection.ranges());
    }
  }

  @Test
  void nothingOfAnEarlierBitmapShows() throws IOException {
    reused.load(Bitmaps.roaring32(RoaringBitmap.bitmapOf(1, 3, 5)), ROARING32);
    Iterator<Range> stale = reused.iterator();
    reused.load(Bitmaps.roaring32(RoaringBitmap.bitmapOf(7)), ROARING32);
    assertThrows(ConcurrentModificationException.class, stale::next);
    assertThrows(IndexOutOfBoundsException.class, () -> reused.first(1));
    assertThrows(IndexOutOfBoundsException.class, () -> reused.last(-1));
    assertThrows(CorruptDataException.class, () -> reused.load(new byte[3], ROARING32));
    assertTrue(reused.isEmpty());
  }
}
